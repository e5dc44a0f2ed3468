// A stand-in for Moodle's SCORM 1.2 player. Each load of its page is a launch.
//
// The address gives `pupil`, `mastery`, and `new` to start a new attempt after a finished one.
// The "server" is an entry in the browser's storage, and takes nothing while `isDown` is true.

const asked = new URLSearchParams(location.search);
const pupil = asked.get("pupil") ?? "7";
// A page that is closed stores its launch on the way out, which may be after the next test has
// cleared the storage. So each test has a course of its own, which a cookie names.
const course = document.cookie.match(/moodle-course=(\w+)/)?.[1];
const key = `moodle:${course}:${pupil}`;
const BLANK = { lesson_status: "not attempted", "score.raw": "", total_time: 0 };

window.isDown = asked.has("down");
window.stored = () => JSON.parse(localStorage.getItem(key)) ?? BLANK;
window.forget = () => localStorage.removeItem(key);
const store = (values) => localStorage.setItem(key, JSON.stringify(values));

const isFinished = () => ["completed", "passed", "failed"].includes(stored().lesson_status);
if (asked.has("new") && isFinished()) store(BLANK);
const isReview = isFinished();
const mastery = asked.get("mastery") ?? "";

const atLaunch = stored();
const readOnly = {
  "cmi.core.student_id": pupil,
  "cmi.core.lesson_mode": isReview ? "review" : "normal",
  "cmi.core.credit": "credit",
  "cmi.core.total_time": new Date(1000 * atLaunch.total_time).toISOString().slice(11, 19),
  "cmi.student_data.mastery_score": mastery,
};
const values = { lesson_status: atLaunch.lesson_status, "score.raw": atLaunch["score.raw"] };
const countedAsSent = { ...values };
let sessionTime = "00:00:00";
let isInitialized = false;

// Only what has changed is sent, and it counts as sent whatever becomes of the request.
function request(more) {
  const changed = Object.entries(values).filter(([name, value]) => countedAsSent[name] !== value);
  Object.assign(countedAsSent, values);
  if (isDown) return "false";
  if (!isReview) store({ ...stored(), ...Object.fromEntries(changed), ...more });
  return "true";
}

window.API = {
  LMSInitialize() {
    const answer = String(!isInitialized);
    isInitialized = true;
    return answer;
  },
  LMSGetValue(name) {
    return isInitialized ? (readOnly[name] ?? values[name.replace("cmi.core.", "")] ?? "") : "";
  },
  LMSSetValue(name, value) {
    if (!isInitialized || name in readOnly) return "false";
    if (name === "cmi.core.session_time") sessionTime = value;
    else values[name.replace("cmi.core.", "")] = value;
    return "true";
  },
  LMSCommit() {
    return isInitialized ? request({}) : "false";
  },
  LMSFinish() {
    if (!isInitialized) return "false";
    isInitialized = false;
    if (!isReview && mastery !== "" && values["score.raw"] !== "") {
      values.lesson_status = Number(values["score.raw"]) >= Number(mastery) ? "passed" : "failed";
    }
    const [hours, minutes, seconds] = sessionTime.split(":").map(Number);
    return request({ total_time: atLaunch.total_time + 3600 * hours + 60 * minutes + seconds });
  },
};
