// The focus and any open menu, carried over when their message is edited, or deleted and posted again.

import { saveDraft } from "./drafts.js";

/** Return the element that has replaced `element`. Its id is the same, or differs only in the message's id. */
function findSuccessor(element, newMessages) {
  const idSuffix = element.id.match(/^control-\d+(-.+)/)?.[1];
  const reposted = idSuffix && newMessages.map((message) => message.querySelector(`[id$="${idSuffix}"]`));
  return document.getElementById(element.id) ?? reposted?.findLast(Boolean);
}

/** Record the focus and the open menu in `log`, and return a function that restores them after an update. */
export function captureFocus(log) {
  const focused = log.contains(document.activeElement) ? document.activeElement : null;
  const focusedMessageId = focused?.closest("article").id;
  const menu = log.querySelector("dialog[open]");
  const menuScrollTop = menu?.querySelector(".choices").scrollTop;

  return (newMessages) => {
    const newMenu = menu && !menu.isConnected && findSuccessor(menu, newMessages);
    if (newMenu) {
      for (const input of menu.querySelectorAll("input")) {
        const newInput = findSuccessor(input, newMessages);
        if (newInput) newInput.checked = input.checked;
      }
      saveDraft(newMenu.closest("form"));
      newMenu.showModal();
      newMenu.querySelector(".choices").scrollTop = menuScrollTop;
    }
    if (focused && !focused.isConnected) {
      const fallback = document.getElementById(focusedMessageId) ?? log.lastElementChild;
      (findSuccessor(focused, newMessages) ?? fallback)?.focus({ preventScroll: true });
    }
  };
}
