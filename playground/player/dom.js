/**
 * An element with attributes and children. Strings become text, never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number>} [attributes]
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}

/**
 * @param {string} name What a screen reader calls it.
 * @param {() => void} action
 * @param {(Node | string)[]} face What it shows, if not its name.
 */
export function button(name, action, ...face) {
  const made = element("button", { type: "button", "aria-label": name, title: name }, ...(face.length ? face : [name]));
  made.addEventListener("click", action);
  return made;
}

/**
 * @param {string} text
 * @param {string} colour A palette name.
 */
export function coloured(text, colour) {
  return element("span", { style: `color: var(--dp-${colour.slice(1)})`, "aria-hidden": "true" }, text);
}

/**
 * Change a text only if it differs, which spares the browser a layout.
 * @param {Element} node
 * @param {string} text
 */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/**
 * Follow a pointer that is down, wherever it goes, until it lifts or the browser takes it for scrolling.
 * @param {(event: PointerEvent) => void} move
 * @param {(event: PointerEvent) => void} [end]
 */
export function followPointer(move, end) {
  const following = new AbortController();
  const options = { signal: following.signal, capture: true };
  window.addEventListener("pointermove", move, options);
  for (const type of /** @type {const} */ (["pointerup", "pointercancel"])) {
    const finish = (/** @type {PointerEvent} */ event) => {
      following.abort();
      end?.(event);
    };
    window.addEventListener(type, finish, options);
  }
}

/** @type {Record<string, [number, number] | undefined>} */
export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
