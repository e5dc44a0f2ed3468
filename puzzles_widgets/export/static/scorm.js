// The connection to the course platform that shows this page, by SCORM 1.2.

// The platform's API is in a frame round this one, or round the window that opened it.
function findApi() {
  for (let frame of [window, attempt(() => window.top.opener)]) {
    for (; frame; frame = frame === frame.parent ? null : frame.parent) {
      if (attempt(() => frame.API.LMSInitialize)) return frame.API;
    }
  }
  return null;
}

function timespan(time) {
  const seconds = Math.min(Math.max(0, Math.round(time)), 9999 * 3600);
  const parts = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60, seconds % 60];
  return parts.map((part) => String(part).padStart(2, "0")).join(":");
}

function secondsIn(timespan) {
  return timespan.split(":").reduce((seconds, part) => 60 * seconds + Number(part), 0) || 0;
}

// One opening of the activity from its course. It outlasts a reload of this page's frame, and so
// do the API's values, stored or not. Only what the launch began with is known to be stored.
class Launch {
  #api = findApi();
  #key;
  #notes;
  #shownSince = document.hidden ? null : performance.now();
  #secondsBooked;

  constructor() {
    // After a reload, some platforms refuse a second start and go on with the first.
    attempt(() => this.#api.LMSInitialize(""));
    const status = this.#get("core.lesson_status");
    if (!status) {
      this.#api = null;
      return;
    }
    this.pupil = this.#get("core.student_id");
    this.passMark = this.#number("student_data.mastery_score") ?? exported.passMark;
    const isForShow = ["browse", "review"].includes(this.#get("core.lesson_mode"));
    this.isGraded = !isForShow && this.#get("core.credit") !== "no-credit";

    this.#key = `puzzles-widgets:${exported.id}:${this.pupil}`;
    const earlier = attempt(() => JSON.parse(this.#api[this.#key]));
    const total = secondsIn(this.#get("core.total_time"));
    const start = { status, score: this.#number("core.score.raw"), total };
    this.isNew = !earlier;
    this.#notes = earlier ?? { start, seconds: 0, taken: null, hasFailed: false };
    // Moodle replaces the launch's time with the next that it is told. Others have added it up.
    this.#secondsBooked = total - this.start.total;
    this.#note({});
    if (this.isNew && this.isFirst) this.#commit({ lesson_status: "incomplete" });

    document.addEventListener("visibilitychange", () => {
      this.#countTime();
      this.#shownSince = document.hidden ? null : performance.now();
      if (document.hidden) this.#commit({}); // a phone may never say that the page has gone
    });
    addEventListener("pagehide", () => this.#leave());
  }

  get isOpen() {
    return Boolean(this.#api);
  }

  // The status and the score that the platform had stored.
  get start() {
    return this.#notes.start;
  }

  get isFirst() {
    return this.isGraded && this.start.status === "not attempted";
  }

  // The last status and score that the platform is known to have taken since.
  get taken() {
    return this.#notes.taken;
  }

  // Moodle counts a value as sent even if its request failed, and leaves it out from then on.
  // After one failure, a launch's "true" proves nothing.
  send({ status, score }) {
    const scores = score === null ? {} : { "score.min": 0, "score.max": 100, "score.raw": score };
    if (!this.#commit({ ...scores, lesson_status: status })) this.#note({ hasFailed: true });
    if (!this.#notes.hasFailed) this.#note({ taken: { status, score } });
  }

  // The notes are kept on the API, which lasts exactly as long as the launch.
  #note(changes) {
    Object.assign(this.#notes, changes);
    attempt(() => (this.#api[this.#key] = JSON.stringify(this.#notes)));
  }

  #countTime() {
    if (this.#shownSince === null) return;
    const now = performance.now();
    this.#note({ seconds: this.#notes.seconds + (now - this.#shownSince) / 1000 });
    this.#shownSince = now;
  }

  #get(name) {
    return String(attempt(() => this.#api.LMSGetValue(`cmi.${name}`)) ?? "");
  }

  #number(name) {
    const number = parseFloat(this.#get(name));
    return Number.isNaN(number) ? null : number;
  }

  // Says whether the platform answered "true" to it all.
  #commit(values) {
    this.#countTime();
    const time = timespan(this.#notes.seconds - this.#secondsBooked);
    const all = { ...values, session_time: time, exit: "suspend" };
    const answers = Object.entries(all).map(([name, value]) =>
      attempt(() => this.#api.LMSSetValue(`cmi.core.${name}`, String(value))),
    );
    answers.push(attempt(() => this.#api.LMSCommit("")));
    return answers.every((answer) => String(answer) === "true");
  }

  #leave() {
    this.#commit({});
    attempt(() => this.#api.LMSFinish(""));
    this.#api = null;
  }
}
