export function helpline({ name, phone, hours, languages }) {
  const line = document.querySelector("#helpline").content.firstElementChild.cloneNode(true);
  line.querySelector("a").href = `tel:${phone.replace(/[^\d+]/g, "")}`;
  line.querySelector("span span").textContent = name;
  line.querySelector("small").textContent = [hours, languages].filter(Boolean).join(" · ");
  line.querySelector("b").textContent = phone;
  return line;
}
