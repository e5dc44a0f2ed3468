// A pupil's result in a course. The browser keeps it, and sends it until a launch reads it back.

// A result is { score }, where the score is null for a game that has none.
function isAsGood(result, other) {
  return Boolean(result) && (result.score ?? -1) >= (other.score ?? -1);
}

function bestOf(...results) {
  return results.filter(Boolean).reduce((best, next) => (isAsGood(best, next) ? best : next), null);
}

class Course {
  #launch = new Launch();
  #words;
  #say;
  #storage;
  #earned = null; // on this page, as the browser may keep nothing
  #isShowingScore = false;

  // `say` is given some sentences for the pupil, and whether they ask for something to be done.
  constructor(words, say) {
    this.#words = words;
    this.#say = say;
    if (!this.isReporting) {
      say(words.gettext("Your result will not be sent. Open this activity again from your course."), true);
      return;
    }
    this.#storage = new JsonStorage(browserStorage, `puzzles-widgets-result:${exported.id}:`);
    if (this.#launch.isNew) this.#readBack();
    const wasOwed = this.#isOwed;
    if (wasOwed) this.#send();
    this.#report({ wasOwed });
  }

  get isReporting() {
    return this.#launch.isOpen;
  }

  get pupil() {
    return this.#launch.pupil;
  }

  get isFirstVisit() {
    return this.isReporting && this.#launch.isFirst;
  }

  get hasResult() {
    return Boolean(this.#best);
  }

  // `percentage` is null for a game that has no score.
  finish(percentage) {
    if (!this.isReporting) return;
    const result = { score: percentage === null ? null : Math.round(percentage) };
    if (!isAsGood(this.#best, result)) this.#keep(result);
    const wasOwed = this.#isOwed;
    this.#send();
    this.#report({ wasOwed, score: result.score });
  }

  // The last game's score is not to be taken for the next one's.
  playOn() {
    if (this.#isShowingScore) this.#report({});
  }

  // Once a result has been read back, the platform knows best: it may have begun a new attempt.
  // The copy stays, or an older launch in another tab could send a worse score over it.
  #readBack() {
    const kept = this.#kept;
    const stored = this.#stored;
    const { score } = this.#launch.start;
    if (kept && !kept.isRead && !isAsGood(stored, kept)) return;
    if (stored) this.#storage.write(this.pupil, { version: 1, ...stored, isRead: true });
    else if (score !== null) this.#keep({ score }); // It arrived without its status.
    else this.#storage.erase(this.pupil);
  }

  #keep({ score }) {
    this.#earned = { score };
    this.#storage.write(this.pupil, { version: 1, score, isRead: false });
  }

  get #kept() {
    const kept = this.#storage.read(this.pupil);
    return kept?.score === null || Number.isFinite(kept?.score) ? kept : null;
  }

  // The result that the platform is known to have.
  get #stored() {
    const { status, score } = this.#launch.taken ?? this.#launch.start;
    const hasFailed = status === "failed" && this.#statusOf(score) !== "passed";
    return hasFailed || ["completed", "passed"].includes(status) ? { score } : null;
  }

  get #best() {
    const { score } = this.#launch.start;
    return bestOf(this.#stored, this.#kept, this.#earned, score !== null && { score });
  }

  get #isOwed() {
    return this.hasResult && !isAsGood(this.#stored, this.#best);
  }

  #statusOf(score) {
    const { passMark } = this.#launch;
    if (score === null || passMark === null) return "completed";
    return score >= passMark ? "passed" : "failed";
  }

  #send() {
    const { score } = this.#best;
    if (this.#launch.isGraded) this.#launch.send({ status: this.#statusOf(score), score });
  }

  // What the pupil is told

  #report({ wasOwed = false, score = null }) {
    const words = this.#words;
    const best = this.#best?.score ?? null;
    this.#isShowingScore = score !== null;
    const sentences = [
      score !== null && words.gettext("You scored {score}%.", { score }),
      !this.#launch.isGraded && words.gettext("This visit is not graded."),
      this.#isOwed && this.#advice(),
      wasOwed && !this.#isOwed && words.gettext("Your result was sent."),
      best !== null && best !== score && words.gettext("Your best score is {score}%.", { score: best }),
      this.#standing(wasOwed || this.#isShowingScore),
    ];
    this.#say(sentences.filter(Boolean).join(" "), this.#isOwed);
  }

  #advice() {
    const words = this.#words;
    if (!isAsGood(this.#kept, this.#best)) {
      return words.gettext("The course platform did not take your result. Tell your teacher.");
    }
    return words.gettext("Your course has not confirmed your result, so this browser keeps it. To send it, open this activity again, as a new attempt if you are offered one.");
  }

  #standing(isJustFinished) {
    const words = this.#words;
    const { passMark } = this.#launch;
    const status = this.#stored && this.#statusOf(this.#stored.score);
    if (status === "passed") return words.gettext("You have passed.");
    if (passMark !== null) return words.gettext("The pass mark is {score}%.", { score: passMark });
    return status && !isJustFinished && words.gettext("You have completed this activity.");
  }
}
