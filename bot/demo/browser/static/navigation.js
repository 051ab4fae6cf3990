// The list of channels with their unread and mention marks, and the notices of pings in other channels.

import { getSimulatedTime } from "./timestamps.js";

// An older ping has usually expired, and keeps only its mention mark.
const NOTICE_SECONDS = 180;

const nav = document.getElementById("nav");
const toggle = document.getElementById("nav-toggle");
const links = document.getElementById("channel-links");
const notices = document.getElementById("notices");
const baseTitle = document.title;

const cloneTemplate = (id) => document.getElementById(id).content.cloneNode(true);
const countPings = (messages) => messages.filter((message) => message.matches("[data-ping]")).length;
const isRecent = (ping) => ping && getSimulatedTime() - ping.querySelector("time").dataset.seconds < NOTICE_SECONDS;

export function setNavigationOpen(isOpen) {
  toggle.ariaExpanded = isOpen;
  nav.classList.toggle("open", isOpen);
}

/** Make the children of `parent` match `items`, reusing elements so that none loses the focus or a click. */
function reconcileChildren(parent, items, getKey, createElement) {
  const existing = new Map([...parent.children].map((element) => [element.dataset.key, element]));
  const elements = items.map((item) => existing.get(getKey(item)) ?? createElement(item));
  for (const element of existing.values()) {
    if (!elements.includes(element)) element.remove();
  }
  elements.forEach((element, index) => {
    element.dataset.key = getKey(items[index]);
    if (parent.children[index] !== element) parent.insertBefore(element, parent.children[index] ?? null);
  });
  return elements;
}

/** Show marks for the `unread` messages in `container`. */
function showMarks(container, unread) {
  if (!container.children.length) container.append(cloneTemplate("marks-template"));
  const [unreadMark, mentionMark] = container.children;
  const pingCount = countPings(unread);
  unreadMark.hidden = !unread.length;
  mentionMark.hidden = !pingCount;
  mentionMark.firstElementChild.textContent = pingCount;
}

function createLink(channel) {
  const item = document.createElement("li");
  const link = Object.assign(document.createElement("a"), { href: `#${channel.id}`, textContent: channel.title });
  link.append(Object.assign(document.createElement("span"), { className: "marks" }));
  item.append(link);
  return item;
}

function createNotice(channel) {
  const notice = cloneTemplate("notice-template").firstElementChild;
  notice.querySelector("a").href = `#${channel.id}`;
  notice.querySelector("b").textContent = channel.title;
  notice.querySelector("button").addEventListener("click", () => {
    channel.saveState({ handledPingId: channel.findNewPing().dataset.id });
    notice.remove();
  });
  return notice;
}

export function renderNavigation(channels, openChannel) {
  const getId = (channel) => channel.id;
  reconcileChildren(links, channels, getId, createLink).forEach((item, index) => {
    item.firstElementChild.ariaCurrent = channels[index] === openChannel ? "page" : null;
    showMarks(item.querySelector(".marks"), channels[index].listUnread());
  });
  const otherChannels = channels.filter((channel) => channel !== openChannel);
  showMarks(toggle.querySelector(".marks"), otherChannels.flatMap((channel) => channel.listUnread()));

  const pingedChannels = otherChannels.filter((channel) => isRecent(channel.findNewPing()));
  reconcileChildren(notices, pingedChannels, getId, createNotice).forEach((notice, index) => {
    const message = pingedChannels[index].findNewPing();
    const text = message.querySelector(".markdown, .card-title")?.textContent ?? "";
    const preview = notice.querySelector("span");
    if (preview.textContent !== text) preview.textContent = text;
  });

  const pingCount = countPings(channels.flatMap((channel) => channel.listUnread()));
  document.title = pingCount ? `(${pingCount}) ${baseTitle}` : baseTitle;
  document.getElementById("channel-name").textContent = openChannel.title;
  document.getElementById("show-latest").hidden = !openChannel.listUnread().length;
}

toggle.addEventListener("click", () => setNavigationOpen(!nav.classList.contains("open")));
document.addEventListener("click", (event) => {
  if (!event.target.closest("#nav, #nav-toggle")) setNavigationOpen(false);
});
document.addEventListener("keydown", (event) => {
  if (event.key !== "Escape" || !nav.classList.contains("open")) return;
  setNavigationOpen(false);
  toggle.focus();
});
