// What the page shows round a game that it shares: the invitation, the status and requests to undo.

const invitation = document.getElementById("invitation");
const request = document.getElementById("request");
const isThisComputer = /^(localhost|127\.[\d.]+|\[::1\])$/.test(location.hostname);
const isWaitingForFriends = () => !invitation.hidden;

// The page's address as another device would need it.
function addressForOthers(room) {
  const address = addressOf("./", room);
  const { networkName } = invitation.dataset;
  address.searchParams.delete("lang"); // They have a language of their own.
  if (isThisComputer && networkName) address.hostname = networkName;
  return address;
}

function invite(code) {
  const link = addressForOthers(code).href;
  invitation.querySelector(".unreachable").hidden = !isThisComputer || Boolean(invitation.dataset.networkName);
  invitation.querySelector("input").value = link;
  invitation.querySelector("img").src = `qr?${new URLSearchParams({ link })}`;
}

function focusInvitation() {
  if (isWaitingForFriends()) invitation.focus({ preventScroll: true });
}

function setText(element, text) {
  if (element.textContent !== text) element.textContent = text; // or it would be read out again
}

listeners.RoomStatus = ({ code, words, is_waiting, question }) => {
  // A reload must lead back to the room, and not open another.
  if (page.dataset.room !== code) history.replaceState(history.state, "", addressOf("./", code));
  page.dataset.room = code;
  for (const part of page.querySelectorAll(".code")) setText(part, code.replace(/^.../, "$& "));
  if (is_waiting && invitation.hidden) invite(code);
  invitation.hidden = !is_waiting;
  for (const holder of game.children) holder.inert = is_waiting;
  request.hidden = !question;
  setText(request.querySelector("span"), question ? words : "");
  setText(document.querySelector("#room-line [role=status]"), question ? "" : words);
  for (const button of request.querySelectorAll("button")) {
    button.onclick = () => connection.send({ kind: "UndoAnswer", question, agrees: button.value === "yes" });
  }
};

invitation?.querySelector("button").addEventListener("click", async ({ currentTarget: button }) => {
  const field = invitation.querySelector("input");
  field.select();
  // Only a page on HTTPS has the clipboard.
  const copying = navigator.clipboard?.writeText(field.value).then(() => true, () => false);
  if ((await copying) || document.execCommand("copy")) button.textContent = button.dataset.done;
});
