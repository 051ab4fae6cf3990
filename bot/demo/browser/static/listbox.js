// A list of suggestions under the control of a text input, as in the ARIA combobox pattern.

export class Listbox {
  /** `onPick` is called with the option that is clicked or entered, and `onComplete` with the active one on Tab. */
  constructor(input, onPick, onComplete = onPick) {
    this.input = input;
    this.list = document.getElementById(input.getAttribute("aria-controls"));
    this.options = [];
    this.activeIndex = -1;
    input.addEventListener("keydown", (event) => this.#handleKey(event, onPick, onComplete));
    // The input keeps the focus, or its blur would close the list before the click.
    this.list.addEventListener("mousedown", (event) => event.preventDefault());
    this.list.addEventListener("click", (event) => {
      const option = event.target.closest('[role="option"]');
      if (option) onPick(option);
    });
    input.addEventListener("blur", () => this.showOptions([]));
  }

  showOptions(options, activeIndex = -1) {
    this.options = options;
    this.list.replaceChildren(...options);
    this.list.hidden = !options.length;
    this.input.ariaExpanded = options.length > 0;
    this.#activateOption(activeIndex);
  }

  #activateOption(activeIndex) {
    this.activeIndex = activeIndex;
    this.options.forEach((option, index) => (option.ariaSelected = index === activeIndex));
    this.input.setAttribute("aria-activedescendant", this.options[activeIndex]?.id ?? "");
    this.options[activeIndex]?.scrollIntoView({ block: "nearest" });
  }

  #handleKey(event, onPick, onComplete) {
    const { options, activeIndex } = this;
    if (!options.length || event.isComposing || event.shiftKey) return;
    if (event.key === "ArrowDown") this.#activateOption((activeIndex + 1) % options.length);
    else if (event.key === "ArrowUp") this.#activateOption((activeIndex > 0 ? activeIndex : options.length) - 1);
    else if (event.key === "Escape") this.showOptions([]);
    else if (event.key === "Enter" && options[activeIndex]) onPick(options[activeIndex]);
    else if (event.key === "Tab" && options[activeIndex]) onComplete(options[activeIndex]);
    else return;
    event.preventDefault();
  }
}
