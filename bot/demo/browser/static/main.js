// The connection to the server, and the application of its updates.

import "./controls.js";
import "./theme.js";
import { Channel, findMessage } from "./channel.js";
import { focusDraft, setComposerChannel } from "./composer.js";
import { showForm } from "./dialog.js";
import { renderNavigation, setNavigationOpen } from "./navigation.js";
import { runAfterPress } from "./presses.js";
import { postAction, showStatus } from "./requests.js";
import { loadValue, saveValue } from "./storage.js";
import { setSimulatedTime, updateTimestamps } from "./timestamps.js";
import * as viewport from "./viewport.js";

const RECONNECT_MILLISECONDS = 2000;
const NOTICE_CHECK_MILLISECONDS = 5000;

const scroller = document.getElementById("scroller");
const logs = document.getElementById("logs");
const skipButton = document.getElementById("skip");
let channels = [];
let openChannel;

const findChannel = (message) => channels.find((channel) => channel.log.contains(message));

function connectSocket() {
  const socket = new WebSocket(`ws://${location.host}${location.pathname}updates`);
  const banner = document.getElementById("disconnected");
  socket.addEventListener("open", () => (banner.hidden = true));
  socket.addEventListener("message", ({ data }) => {
    const update = JSON.parse(data);
    setSimulatedTime(update.now);
    runAfterPress(() => applyUpdate(update));
  });
  socket.addEventListener("close", () => {
    banner.hidden = false;
    setTimeout(connectSocket, RECONNECT_MILLISECONDS);
  });
}

function applyUpdate(update) {
  viewport.recordUserScroll();
  const previousChannels = new Map(channels.map((channel) => [channel.id, channel]));
  channels = update.channels.map((data) => {
    const channel = previousChannels.get(data.id) ?? new Channel(data.id, data.name);
    if (!previousChannels.delete(data.id)) logs.append(channel.log);
    if (channel.applyUpdate(data.messageIds, update.changedHtml)) viewport.followNewMessage(channel, renderPage);
    return channel;
  });
  previousChannels.forEach((channel) => channel.log.remove());
  updateTimestamps();
  showForm(update.formHtml);
  document.getElementById("skip-warning").hidden = !update.isPrompted;
  if (openChannel && !channels.includes(openChannel)) {
    // Text that was meant for a private room must not continue into the channel that opens instead.
    scroller.focus({ preventScroll: true });
    showStatus(scroller.dataset.accessLostText, true);
  }
  const isFirstUpdate = !openChannel;
  if (!channels.includes(openChannel)) selectChannel();

  if (update.answer && update.answer.number !== loadValue("answer-number")) {
    saveValue("answer-number", update.answer.number);
    const answer = findMessage(update.answer.messageId);
    moveToMessage(answer);
    if (answer?.nextElementSibling) viewport.followNewMessage(findChannel(answer), renderPage);
  }
  if (update.status && update.status.number !== loadValue("status-number")) {
    saveValue("status-number", update.status.number);
    showStatus(update.status.text);
  }
  moveToNewPing();
  renderPage();
  if (isFirstUpdate && !update.formHtml && !focusDraft()) viewport.focusVisibleMessage();
}

function moveToMessage(message) {
  if (!message) return;
  viewport.pinMessage(findChannel(message), message);
  // The message gets the focus and not its first control, so that a repeated Enter makes no move.
  const isBusy = document.activeElement.closest("#composer, dialog[open]");
  if (!isBusy && !message.contains(document.activeElement)) message.focus({ preventScroll: true });
}

function moveToNewPing() {
  const ping = openChannel.findNewPing();
  if (!ping) return;
  openChannel.saveState({ handledPingId: ping.dataset.id });
  // A call to act is sometimes posted just before the board that has its controls.
  const candidates = [ping, ping.nextElementSibling];
  moveToMessage(candidates.find((message) => message?.matches("[data-unsolicited]:has(.control)")) ?? ping);
}

/** Open the channel in the URL's fragment, or else the first. */
function selectChannel() {
  const channelId = location.hash.slice(1).split("/")[0];
  openChannel = channels.find((channel) => channel.id === channelId) ?? channels[0];
  viewport.setViewportChannel(openChannel);
  setComposerChannel(openChannel);
}

/** Open the fragment `#channel` or `#channel/message`. */
function handleNavigation() {
  if (!channels.length) return;
  setNavigationOpen(false);
  selectChannel();
  moveToNewPing();
  moveToMessage(findMessage(location.hash.split("/")[1]));
  renderPage();
  viewport.holdIfBehind();
  viewport.focusVisibleMessage();
}

function renderPage() {
  if (!openChannel) return;
  viewport.applyPosition();
  renderMarks();
}

function renderMarks() {
  viewport.markVisibleAsRead();
  renderNavigation(channels, openChannel);
  // A notice takes its space from the view.
  viewport.applyPosition();
}

function refreshMarks() {
  viewport.recordUserScroll();
  if (openChannel) renderMarks();
}

addEventListener("hashchange", handleNavigation);
document.addEventListener("click", ({ target }) => {
  if (target.closest('a[href^="#"]')?.hash === location.hash) handleNavigation();
});
document.addEventListener("visibilitychange", renderPage);
document.getElementById("show-latest").addEventListener("click", () => {
  viewport.followNewest();
  renderPage();
  viewport.focusVisibleMessage();
});
skipButton.addEventListener("click", (event) => {
  // A double click must not skip two deadlines.
  if (skipButton.ariaBusy || event.detail > 1) return;
  viewport.followNewest();
  postAction("skip", undefined, skipButton);
});
scroller.addEventListener("scroll", refreshMarks);
// Pictures load after their message is shown, and the on-screen keyboard resizes the view.
const resizeObserver = new ResizeObserver(() => {
  viewport.recordUserScroll();
  if (openChannel) viewport.applyPosition();
  requestAnimationFrame(refreshMarks);
});
resizeObserver.observe(scroller);
resizeObserver.observe(logs);
setInterval(() => runAfterPress(refreshMarks), NOTICE_CHECK_MILLISECONDS);

connectSocket();
