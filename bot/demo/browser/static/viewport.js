// The scroll position of the open channel.
//
// A channel's `position` has `anchors` while the player reads back: the messages in view, which then stay still.
// Otherwise the view follows the newest message, but not so far that `pinnedId`, an answer or a ping, leaves it.

import { findMessage, isNewer } from "./channel.js";
import { runAfterPress } from "./presses.js";

// A new message releases the pin of a choice after the maximum, and of another reply after its reading time.
const MIN_PIN_MILLISECONDS = 2000;
const MAX_PIN_MILLISECONDS = 45000;
const READING_MILLISECONDS_PER_CHARACTER = 40;
// A tall reply's controls stick to the bottom of the view, within these limits.
const MAX_STICKY_CONTROLS = 3;
const MAX_STICKY_SHARE = 0.25;
const TOLERANCE_PIXELS = 4;

const scroller = document.getElementById("scroller");
let channel;
let expectedScrollTop = 0;

const getMaxScrollTop = () => scroller.scrollHeight - scroller.clientHeight;
const getTop = (element) => element.getBoundingClientRect().top;

export function setViewportChannel(newChannel) {
  if (channel) channel.log.hidden = true;
  channel = newChannel;
  channel.log.hidden = false;
}

export function pinMessage(targetChannel, message) {
  targetChannel.saveState({ position: { pinnedId: message.dataset.id, pinnedAt: Date.now() } });
}

export function followNewest() {
  channel.saveState({ position: {} });
}

/** Follow a new message in `targetChannel`, now or when the pin expires. `onExpiry` is called in the latter case. */
export function followNewMessage(targetChannel, onExpiry) {
  const { position } = targetChannel.state;
  if (position.anchors) return;
  const pinned = findMessage(position.pinnedId);
  const remainingMilliseconds = pinned ? position.pinnedAt + computePinMilliseconds(pinned) - Date.now() : 0;
  // Pinning the newest message shows it from its top if it is taller than the view.
  const pinNewest = () => pinMessage(targetChannel, targetChannel.log.lastElementChild);
  if (remainingMilliseconds <= 0) return pinNewest();
  // A player who has a choice in view is not interrupted by messages that are already waiting.
  if (offersChoice(pinned)) return;
  function expirePin() {
    recordUserScroll();
    if (targetChannel.state.position === position) pinNewest();
    onExpiry();
  }
  setTimeout(() => runAfterPress(expirePin), remainingMilliseconds);
}

function offersChoice(message) {
  return message.querySelectorAll(".control").length > 1 || message.querySelector(".select") !== null;
}

function computePinMilliseconds(message) {
  if (message.matches("[data-ephemeral], [data-ping]") && offersChoice(message)) return MAX_PIN_MILLISECONDS;
  if (!message.matches("[data-ephemeral]")) return 0;
  const characterCount = message.querySelector(".body").textContent.replace(/\s+/g, " ").length;
  return Math.min(MIN_PIN_MILLISECONDS + characterCount * READING_MILLISECONDS_PER_CHARACTER, MAX_PIN_MILLISECONDS);
}

/** Scroll to the open channel's position. */
export function applyPosition() {
  const { anchors, pinnedId } = channel.state.position;
  const anchor = anchors?.find(({ id }) => findMessage(id));
  const pinned = findMessage(pinnedId);
  const distance = anchor
    ? getTop(findMessage(anchor.id)) - anchor.top
    : Math.min(getMaxScrollTop() - scroller.scrollTop, pinned ? computeRevealDistance(pinned) : Infinity);
  // Any assignment would stop the player's own smooth or momentum scrolling.
  if (Math.abs(distance) >= 1) scroller.scrollTop += distance;
  expectedScrollTop = scroller.scrollTop;
}

/** Return how far down the view can scroll and still show the top of `message`, or failing that its controls. */
function computeRevealDistance(message) {
  const view = scroller.getBoundingClientRect();
  const { top, bottom } = message.getBoundingClientRect();
  // A hand starts with the next step, and has that step's control beside it.
  const inlineControls = message.matches("[data-ephemeral]") && message.querySelector(".card :is(.section, .row)");
  if (inlineControls) return Math.max(top - view.top, inlineControls.getBoundingClientRect().bottom - view.bottom);
  const rows = message.querySelector(".rows");
  const isSticky = rows?.classList.toggle("sticky", bottom - top > view.height && canStick(message, rows, view.height));
  const isHand = message.matches("[data-ephemeral]:has(.card + .card)");
  const showsTop = isSticky || isHand || !message.querySelector(".control");
  return Math.max(top - view.top, showsTop ? -Infinity : bottom - view.bottom);
}

/** Sticky controls cover the end of the text. A busy or dangerous set needs that text, such as an offer, in view. */
function canStick(message, rows, viewHeight) {
  return (
    message.matches("[data-ephemeral]:not(:has(.danger))") &&
    rows.querySelectorAll(".control").length <= MAX_STICKY_CONTROLS &&
    rows.offsetHeight <= MAX_STICKY_SHARE * viewHeight
  );
}

/** If the player has scrolled since `applyPosition`, make that the channel's position. */
export function recordUserScroll() {
  // The browser itself reduces scrollTop when the content shrinks.
  if (!channel || Math.abs(scroller.scrollTop - Math.min(expectedScrollTop, getMaxScrollTop())) < 1) return;
  const isDownward = scroller.scrollTop > expectedScrollTop;
  expectedScrollTop = scroller.scrollTop;
  if (isDownward && getMaxScrollTop() - scroller.scrollTop < TOLERANCE_PIXELS) followNewest();
  else holdPosition();
}

/** Hold the view still if it is at an announcement, and a later message is wholly out of view. */
export function holdIfBehind() {
  const pinned = findMessage(channel.state.position.pinnedId);
  const isAnnouncement = pinned?.matches("[data-ping]:not(:has(.control))");
  if (isAnnouncement && getTop(channel.log.lastElementChild) > scroller.getBoundingClientRect().bottom) holdPosition();
}

/** Give the focus to the last message in view, so that Tab reaches its controls and not the oldest ones. */
export function focusVisibleMessage() {
  const bottom = scroller.getBoundingClientRect().bottom;
  const messages = [...channel.log.children];
  const message = findMessage(channel.state.position.pinnedId) ?? messages.findLast((item) => getTop(item) < bottom);
  (message ?? scroller).focus({ preventScroll: true });
}

function holdPosition() {
  const view = scroller.getBoundingClientRect();
  const messages = [...channel.log.children];
  const endIndex = messages.findLastIndex((message) => getTop(message) < view.bottom) + 1;
  const startIndex = messages.findLastIndex((message) => getTop(message) <= view.top);
  // Earlier messages are fallbacks, since a board is deleted when it is reposted.
  const candidates = [...messages.slice(Math.max(startIndex, 0), endIndex), messages[startIndex - 1]].filter(Boolean);
  channel.saveState({ position: { anchors: candidates.map((item) => ({ id: item.dataset.id, top: getTop(item) })) } });
}

/** Mark as read every message whose end is in view or above it. */
export function markVisibleAsRead() {
  const bottom = scroller.getBoundingClientRect().bottom + TOLERANCE_PIXELS;
  const last = [...channel.log.children].findLast((message) => message.getBoundingClientRect().bottom <= bottom);
  if (last && !document.hidden && isNewer(last.dataset.id, channel.state.readId)) {
    channel.saveState({ readId: last.dataset.id });
  }
}
