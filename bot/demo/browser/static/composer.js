// The message box, and its picker of slash commands.

import { Listbox } from "./listbox.js";
import { postAction } from "./requests.js";
import { loadValue, saveValue } from "./storage.js";

const composer = document.getElementById("composer");
const input = composer.querySelector("input");
const commandOptions = [...composer.querySelectorAll('[role="option"]')];
const picker = new Listbox(input, openOptions, completeName);
let channel;

const getDraftKey = (channelId) => `draft-${channelId}`;

/** Make `newChannel` the destination, and restore its draft. */
export function setComposerChannel(newChannel) {
  channel = newChannel;
  input.value = loadValue(getDraftKey(channel.id), "");
}

function setText(channelId, text) {
  saveValue(getDraftKey(channelId), text);
  if (channel.id === channelId) input.value = text;
}

/** Focus the input if it has a draft, and return whether it does. */
export function focusDraft() {
  if (input.value) input.focus();
  return Boolean(input.value);
}

const getQuery = () => input.value.trimStart().toLowerCase().replace(/\s+/g, " ");
const isTypedInFull = (option) => `${getQuery()} `.startsWith(`${option.dataset.value} `);

function openOptions(option) {
  sendText(isTypedInFull(option) ? input.value : option.dataset.value, "&options");
}

function completeName(option) {
  if (isTypedInFull(option)) return openOptions(option);
  setText(channel.id, `${option.dataset.value} `);
  updatePicker();
}

function listMatches() {
  const query = getQuery();
  if (!query.startsWith("/")) return [];
  const contextKey = channel.isDirectMessage ? "inDm" : "inGuild";
  const available = commandOptions.filter((option) => contextKey in option.dataset);
  const prefixMatches = available.filter((option) => option.dataset.value.startsWith(query));
  const otherMatches = available.filter((option) => option.dataset.value.indexOf(query.slice(1)) > 1);
  return [...new Set([...available.filter(isTypedInFull), ...prefixMatches, ...otherMatches])];
}

function updatePicker() {
  const matches = listMatches();
  picker.showOptions(matches, matches.length === 1 && !isTypedInFull(matches[0]) ? 0 : -1);
}

async function sendText(text, extraQuery = "") {
  const channelId = channel.id;
  if (!text.trim()) return;
  setText(channelId, "");
  picker.showOptions([]);
  const { error } = await postAction(`text?channel=${channelId}${extraQuery}`, new URLSearchParams({ text }));
  if (error && !loadValue(getDraftKey(channelId), "")) setText(channelId, text);
}

input.addEventListener("input", () => {
  saveValue(getDraftKey(channel.id), input.value);
  updatePicker();
});
input.addEventListener("keydown", ({ key }) => {
  const scroller = document.getElementById("scroller");
  const share = { PageUp: -0.8, PageDown: 0.8 }[key];
  if (share) scroller.scrollTop += share * scroller.clientHeight;
});
document.addEventListener("keydown", ({ key, target }) => {
  if (key === "/" && !target.closest("dialog")) input.focus();
});
input.addEventListener("click", updatePicker);
composer.addEventListener("submit", (event) => {
  event.preventDefault();
  const matches = listMatches();
  // A name that is only partly typed selects the first match, and does not run it.
  if (matches.length && !isTypedInFull(matches[0])) {
    input.focus();
    picker.showOptions(matches, 0);
  } else {
    sendText(input.value);
  }
});
