// Reports to the course platform that shows this page, by SCORM 1.2.

// The platform's API is in a frame round this one, or round the window that opened it.
function findPlatform() {
  for (let frame of [window, attempt(() => window.top.opener)]) {
    for (; frame; frame = frame === frame.parent ? null : frame.parent) {
      if (attempt(() => frame.API.LMSInitialize)) return frame.API;
    }
  }
  return null;
}

function timespan(milliseconds) {
  const seconds = Math.min(Math.round(milliseconds / 1000), 9999 * 3600);
  const parts = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60, seconds % 60];
  return parts.map((part) => String(part).padStart(2, "0")).join(":");
}

// One visit to a course's activity. It is completed by a finished game, and keeps the best score.
class Course {
  #platform = findPlatform();
  #seen = 0;
  #seenSince = document.hidden ? null : performance.now();

  // `say` is given some sentences for the pupil.
  constructor(words, say) {
    this.words = words;
    this.say = (...sentences) => say(sentences.filter(Boolean).join(" "));
    // After a reload, some platforms refuse a second start and go on with the first.
    this.#platform?.LMSInitialize("");
    this.pupil = this.#get("student_id");
    if (!this.#get("lesson_status")) {
      this.#platform = null;
      say(words.gettext("Your result will not be sent. Open this activity again from your course."));
      return;
    }
    if (this.#get("lesson_status") === "not attempted") this.#send({ lesson_status: "incomplete" });
    if (this.isCompleted) this.say(words.gettext("You have completed this activity."), this.#best());
    document.addEventListener("visibilitychange", () => {
      this.#seen = this.#time();
      this.#seenSince = document.hidden ? null : performance.now();
      if (document.hidden) this.#send({}); // a phone may never say that the page has gone
    });
    addEventListener("pagehide", () => this.#leave());
  }

  get isReporting() {
    return Boolean(this.#platform);
  }

  // `percentage` is null for a game that has no score.
  finish(percentage) {
    if (!this.#platform) return;
    const best = Math.max(Math.round(percentage), Number(this.#get("score.raw")) || 0);
    const score = percentage === null ? {} : { "score.min": 0, "score.max": 100, "score.raw": best };
    const status = this.isCompleted ? {} : { lesson_status: "completed" };
    const { words } = this;
    const mark = percentage !== null && words.gettext("You scored {score}%.", { score: Math.round(percentage) });
    if (this.#get("credit") === "no-credit") {
      this.say(mark, words.gettext("This visit is not graded."));
    } else if (this.#send({ ...score, ...status })) {
      this.say(mark, words.gettext("Your result was sent."), this.#best());
    } else {
      this.say(mark, words.gettext("The course platform did not take your result. Tell your teacher."));
    }
  }

  get isCompleted() {
    return ["completed", "passed"].includes(this.#get("lesson_status"));
  }

  #best() {
    const score = this.#get("score.raw");
    return score && this.words.gettext("Your best score is {score}%.", { score: Number(score) });
  }

  #time() {
    return this.#seen + (this.#seenSince === null ? 0 : performance.now() - this.#seenSince);
  }

  #get(name) {
    return String(attempt(() => this.#platform.LMSGetValue(`cmi.core.${name}`)) ?? "");
  }

  // Says whether the platform took it all.
  #send(values) {
    const all = { ...values, session_time: timespan(this.#time()), exit: "suspend" };
    const answers = Object.entries(all).map(([name, value]) =>
      attempt(() => this.#platform.LMSSetValue(`cmi.core.${name}`, String(value))),
    );
    answers.push(attempt(() => this.#platform.LMSCommit("")));
    return answers.every((answer) => String(answer) === "true");
  }

  #leave() {
    this.#send({});
    attempt(() => this.#platform.LMSFinish(""));
    this.#platform = null;
  }
}
