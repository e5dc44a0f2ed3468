// What the page shows round a game that it shares: the invitation, news and requests to undo.

const page = document.getElementById("page");
const game = document.getElementById("game");
const invitation = document.getElementById("invitation");
const request = document.getElementById("request");
const line = document.getElementById("room-line");
const { networkName } = invitation.dataset;
const isThisComputer = /^(localhost|127\.[\d.]+|\[::1\])$/.test(location.hostname);

// A reload must lead back to the room, and not open another.
export function enterRoom(code) {
  page.dataset.room = code;
  const address = new URL(document.querySelector(".brand").href);
  address.searchParams.set("room", code);
  history.replaceState(history.state, "", address);
}

// The page's address as another device would need it.
export function addressForOthers() {
  const address = new URL(document.querySelector(".brand").href);
  address.searchParams.delete("lang"); // They have a language of their own.
  if (isThisComputer && networkName) address.hostname = networkName;
  return address;
}

function invite(code) {
  const link = addressForOthers();
  link.searchParams.set("room", code);
  invitation.querySelector(".unreachable").hidden = !isThisComputer || Boolean(networkName);
  invitation.querySelector("input").value = link.href;
  invitation.querySelector("img").src = `qr?${new URLSearchParams({ link: link.href })}`;
}

function setText(element, text) {
  if (element.textContent !== text) element.textContent = text; // or it would be read out again
}

function show({ code, news, isWaiting, isAsked }) {
  if (!code) return;
  enterRoom(code);
  for (const part of page.querySelectorAll(".code")) setText(part, code.replace(/^.../, "$& "));
  const isNew = isWaiting && invitation.hidden;
  if (isNew) invite(code);
  invitation.hidden = !isWaiting;
  if (isNew) invitation.focus({ preventScroll: true });
  game.querySelector(".pw-served").inert = isWaiting;
  request.hidden = !isAsked;
  setText(request.querySelector("span"), isAsked ? news : "");
  setText(line.querySelector("[role=status]"), isAsked ? "" : news);
}

export function followRoom(box) {
  function tellLooking() {
    const { kernel } = box.widget_manager;
    if (page.dataset.room && !kernel.isDisposed) box.send({ isLooking: !document.hidden });
  }

  box.on("change:room", () => show(box.get("room")));
  show(box.get("room"));
  document.addEventListener("visibilitychange", tellLooking);
  if (document.hidden) tellLooking();
  for (const button of request.querySelectorAll("button")) {
    button.onclick = () => box.send({ agrees: button.value === "yes", serial: box.get("room").serial });
  }
}

invitation.querySelector("button").onclick = async ({ currentTarget: button }) => {
  const field = invitation.querySelector("input");
  field.select();
  // Only a page on HTTPS has the clipboard.
  const copying = navigator.clipboard?.writeText(field.value).then(() => true, () => false);
  if ((await copying) || document.execCommand("copy")) button.textContent = button.dataset.done;
};
