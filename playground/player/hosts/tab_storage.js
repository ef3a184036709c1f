/**
 * The Streamlit component of ui/visitor/tab_storage.py: reads and writes this tab's sessionStorage.
 * It answers only if there is something to say, so a visitor with nothing kept costs the server no second run.
 * @param {{
 *   data: {turn: string, wanted: string[], unsaved: Record<string, string>},
 *   setTriggerValue: (name: string, value: object) => void,
 * }} component
 */
export default function ({ data: { turn, wanted, unsaved }, setTriggerValue }) {
  const place = (/** @type {string} */ slot) => `descent-playground ${slot}`;
  const works = (/** @type {() => unknown} */ attempt) => {
    try {
      return attempt() !== null;
    } catch {
      return false;
    }
  };
  const held = wanted.filter((slot) => works(() => sessionStorage.getItem(place(slot))));
  const found = Object.fromEntries(held.map((slot) => [slot, sessionStorage.getItem(place(slot))]));
  const slots = Object.keys(unsaved);
  // The old go first: they take up room, and must not come back in place of what is refused.
  for (const slot of slots) works(() => sessionStorage.removeItem(place(slot)));
  const refused = slots.filter(
    (slot) => unsaved[slot] && !works(() => sessionStorage.setItem(place(slot), unsaved[slot])),
  );
  if (held.length || slots.length) setTriggerValue("answer", { turn, found, refused });
}
