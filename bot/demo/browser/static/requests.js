// Requests to the server, and the status line that reports their outcome.

import { runAfterPress } from "./presses.js";

const STATUS_MILLISECONDS = 6000;

const statusLine = document.getElementById("status");
let statusTimer;
let requestQueue = Promise.resolve();

export function showStatus(text, isError = false) {
  runAfterPress(() => {
    statusLine.textContent = text;
    statusLine.classList.toggle("error", isError);
    clearTimeout(statusTimer);
    if (text && !document.hidden) statusTimer = setTimeout(() => showStatus(""), STATUS_MILLISECONDS);
  });
}

statusLine.addEventListener("click", () => showStatus(""));
document.addEventListener("visibilitychange", () => showStatus(statusLine.textContent, statusLine.matches(".error")));

/** Post `body` to `url`. Resolve to the JSON result, which has `error` if the request failed or was rejected. */
export async function postForm(url, body) {
  try {
    const response = await fetch(url, { method: "POST", body });
    return response.ok ? await response.json() : { error: await response.text() };
  } catch {
    return { error: document.getElementById("disconnected").textContent };
  }
}

/** Post after every earlier action, so that none is dropped or reordered. `element` is marked busy meanwhile. */
export async function postAction(url, body, element, errorElement) {
  showStatus("");
  element?.setAttribute("aria-busy", "true");
  requestQueue = requestQueue.then(() => postForm(url, body));
  const result = await requestQueue;
  element?.removeAttribute("aria-busy");
  if (result.error && errorElement?.checkVisibility()) errorElement.textContent = result.error;
  else if (result.error) showStatus(result.error, true);
  return result;
}
