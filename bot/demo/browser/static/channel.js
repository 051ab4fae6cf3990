// The messages of one channel, and how far the player has read.

import { restoreDraft } from "./drafts.js";
import { captureFocus } from "./focus.js";
import { loadValue, saveValue } from "./storage.js";
import { updateTimestamps } from "./timestamps.js";

export const findMessage = (id) => document.getElementById(`message-${id}`);
export const isNewer = (id, otherId) => BigInt(id) > BigInt(otherId);

export class Channel {
  /** `name` is null for the DM. */
  constructor(id, name) {
    this.id = id;
    this.isDirectMessage = name === null;
    this.title = this.isDirectMessage ? document.getElementById("nav").dataset.dmName : `#${name}`;
    this.log = Object.assign(document.createElement("div"), { role: "log", ariaLabel: this.title, hidden: true });
    // The ids of the newest message that has been received, the newest that has been in view, and the newest ping
    // that needs no notice or scroll.
    this.state = loadValue(`channel-${id}`, { newestId: "0", readId: "0", handledPingId: "0", position: {} });
  }

  saveState(changes) {
    saveValue(`channel-${this.id}`, Object.assign(this.state, changes));
  }

  /** Apply an update from the server. Return whether it has a message that is new, and not merely reloaded. */
  applyUpdate(messageIds, changedHtml) {
    const restoreFocus = captureFocus(this.log);
    const currentIds = new Set(messageIds);
    for (const message of [...this.log.children]) {
      if (!currentIds.has(message.dataset.id)) message.remove();
    }
    const newMessages = [];
    for (const id of messageIds.filter((id) => id in changedHtml)) {
      const message = createMessage(changedHtml[id]);
      const previous = findMessage(id);
      if (previous) previous.replaceWith(message);
      else newMessages.push(this.log.appendChild(message));
    }
    restoreFocus(newMessages);
    const hasNewMessage = isNewer(messageIds.at(-1) ?? "0", this.state.newestId);
    if (hasNewMessage) this.saveState({ newestId: messageIds.at(-1) });
    return hasNewMessage;
  }

  listUnread() {
    const messages = [...this.log.querySelectorAll("[data-unsolicited]")];
    return messages.filter((message) => isNewer(message.dataset.id, this.state.readId));
  }

  /** Return the newest ping, unless it has been handled. */
  findNewPing() {
    const ping = [...this.log.querySelectorAll("[data-ping]")].at(-1);
    return ping && isNewer(ping.dataset.id, this.state.handledPingId) ? ping : null;
  }
}

function createMessage(html) {
  const template = Object.assign(document.createElement("template"), { innerHTML: html });
  const message = document.adoptNode(template.content.firstElementChild);
  updateTimestamps(message);
  message.querySelectorAll("form:has(input)").forEach(restoreDraft);
  return message;
}
