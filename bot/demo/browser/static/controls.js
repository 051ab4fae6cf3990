// Submission of the forms that the server renders: a message's controls, and the dialog's form.

import { deleteDraft, saveDraft } from "./drafts.js";
import { postAction } from "./requests.js";

const FORM_SELECTOR = "article form, #dialog form";
const CHOICE_SELECTOR = ".choices button, .choices input";

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!form.matches(FORM_SELECTOR)) return;
  event.preventDefault();
  const menu = form.querySelector(".menu");
  const body = new FormData(form, event.submitter);
  const hasInputs = Boolean(form.querySelector("input, select, textarea"));
  const busyElement = form.querySelector(".control, .primary") ?? event.submitter;
  if (hasInputs && busyElement.ariaBusy) return;
  // A form with inputs stays open until it is accepted, so that its values can be corrected.
  if (!hasInputs) menu?.close();
  const { error } = await postAction(form.getAttribute("action"), body, busyElement, form.querySelector(".error"));
  if (error || !hasInputs) return;
  deleteDraft(form);
  // A menu's message may stay as it is, or may have been replaced with the draft restored.
  const currentMenu = document.getElementById(menu?.id);
  currentMenu?.closest("form").reset();
  currentMenu?.close();
});

document.addEventListener("input", ({ target }) => {
  if (target.form?.matches(FORM_SELECTOR)) saveDraft(target.form);
});

document.addEventListener("click", ({ target }) => {
  const menu = target.closest(".select")?.nextElementSibling;
  menu?.showModal();
  menu?.querySelector(CHOICE_SELECTOR)?.focus();
  // A click on the backdrop has the dialog as its target.
  if (target.matches(".menu, [data-close]")) target.closest(".menu").close();
});

document.addEventListener("keydown", (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const menu = document.querySelector(".menu[open]");
  if (!step || !menu) return;
  event.preventDefault();
  const choices = [...menu.querySelectorAll(CHOICE_SELECTOR)];
  choices.at((choices.indexOf(document.activeElement) + step) % choices.length).focus();
});
