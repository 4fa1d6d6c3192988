// HTML that the server built. A click or Enter on an element with data-pick sends that value back.
export default function ({ data, parentElement, setTriggerValue }) {
  const holder = parentElement.querySelector(".picker");
  holder.innerHTML = data;
  holder.onclick = (event) => {
    const picked = event.target.closest("[data-pick]");
    if (picked) setTriggerValue("picked", picked.dataset.pick);
  };
}
