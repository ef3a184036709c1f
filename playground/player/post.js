/**
 * The Streamlit component through which the player's events reach Python.
 * @param {{setTriggerValue: (name: string, value: object) => void}} component
 */
export default function ({ setTriggerValue }) {
  Object.assign(globalThis, { descentPost: (/** @type {object} */ event) => setTriggerValue("event", event) });
}
