// Finding and making elements. Text only ever goes in as text, since an effect may come from anyone.

/**
 * @template {HTMLElement} [T=HTMLElement]
 * @param {string} selector
 * @param {new () => T} [type]
 * @returns {T}
 */
export function find(selector, type) {
  const element = document.querySelector(selector);
  if (!(element instanceof (type ?? HTMLElement))) throw new Error(`The page has no ${selector}.`);
  return /** @type {T} */ (element);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<Omit<HTMLElementTagNameMap[Tag], "autocomplete">>} properties The type of that one is too large to check.
 * @param {(Node | string)[]} children
 */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/** @param {unknown} error A sentence for the user, or nothing to take the last one away. */
export function say(error) {
  find("#message").hidden = !error;
  find("#message p").textContent = error ? messageOf(error) : "";
}

/**
 * Shows a dialog whose text can be copied, and returns the field for that.
 * @param {string} selector
 */
export function showCopyable(selector) {
  const [field, button] = [find(`${selector} textarea`, HTMLTextAreaElement), find(`${selector} .copy`)];
  button.textContent = button.dataset.title ??= button.textContent;
  button.onclick = async () => {
    field.select();
    const isCopied = await navigator.clipboard.writeText(field.value).then(
      () => true,
      () => false,
    );
    button.textContent = isCopied ? "Copied" : "Copy it from the field";
  };
  find(selector, HTMLDialogElement).showModal();
  button.focus();
  return field;
}
