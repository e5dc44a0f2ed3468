// Puts the page into the language that its address or the browser asks for, if it has that one.
// In old JavaScript, as a browser that is too old is told so in its own language.

(function () {
  // As best_language does in Python.
  function nearest(wanted) {
    wanted = wanted.toLowerCase().replace(/_/g, "-") + "-";
    var fitting = Object.keys(exported.words).filter(function (tag) {
      return wanted.indexOf(tag.toLowerCase() + "-") === 0;
    });
    return fitting.sort().pop();
  }

  var asked = (location.search.match(/[?&]lang=([\w-]+)/) || []).slice(1);
  var tag = asked.concat(navigator.languages || []).map(nearest).filter(Boolean)[0];
  var translation = document.getElementById("in-" + tag);
  if (!translation || !translation.content) return;

  var page = document.getElementById("page");
  var frames = "[data-board], .picture";
  var framed = page.querySelectorAll(frames);
  page.textContent = "";
  page.appendChild(translation.content);
  [].forEach.call(page.querySelectorAll(frames), function (frame, n) {
    frame.appendChild(framed[n].firstElementChild);
  });
  document.title = translation.getAttribute("data-title");
  document.documentElement.lang = tag;
  document.documentElement.dir = translation.dir;
})();
