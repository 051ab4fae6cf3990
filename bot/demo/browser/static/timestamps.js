// Discord's timestamp styles, formatted against the simulation's clock.

import { runAfterPress } from "./presses.js";

const DATE_FORMATS = {
  t: { timeStyle: "short" },
  T: { timeStyle: "medium" },
  d: { dateStyle: "short" },
  D: { dateStyle: "long" },
  f: { dateStyle: "long", timeStyle: "short" },
  F: { dateStyle: "full", timeStyle: "short" },
  s: { dateStyle: "short", timeStyle: "short" },
  S: { dateStyle: "short", timeStyle: "medium" },
};
const UNIT_SECONDS = [["day", 86400], ["hour", 3600], ["minute", 60]];
const TICK_MILLISECONDS = 250;

const locale = document.documentElement.lang;
const relativeFormat = new Intl.RelativeTimeFormat(locale);
const dateFormats = Object.fromEntries(
  Object.entries(DATE_FORMATS).map(([style, options]) => [style, new Intl.DateTimeFormat(locale, options)]),
);
let clockOffsetSeconds = 0;

function formatRelativeTime(seconds) {
  // A unit is used from one and a half of it, so a 90-second turn counts down in seconds.
  const [unit, unitSeconds] = UNIT_SECONDS.find(([, size]) => Math.abs(seconds) > 1.5 * size) ?? ["second", 1];
  return relativeFormat.format(Math.round(seconds / unitSeconds), unit);
}

export function setSimulatedTime(unixSeconds) {
  clockOffsetSeconds = unixSeconds - performance.now() / 1000;
}

export const getSimulatedTime = () => clockOffsetSeconds + performance.now() / 1000;

/** Fill in each timestamp in `root` that is empty or relative. */
export function updateTimestamps(root = document) {
  const now = getSimulatedTime();
  for (const time of root.querySelectorAll('time:empty, time[data-style="R"]')) {
    const { seconds, style } = time.dataset;
    const text = style === "R" ? formatRelativeTime(seconds - now) : dateFormats[style].format(seconds * 1000);
    // A screen reader must not announce every tick.
    time.ariaLive = "off";
    if (time.textContent !== text) time.textContent = text;
  }
}

setInterval(() => runAfterPress(updateTimestamps), TICK_MILLISECONDS);
