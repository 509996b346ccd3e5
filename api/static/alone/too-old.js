// For a browser so old that it cannot even parse the page's modules. Hence the old syntax.

addEventListener("load", function tellIfTooOld() {
  var main = document.querySelector("main");
  if (main && !main.querySelector("p, div, section") && !("OffscreenCanvas" in window))
    main.textContent = "This browser is too old for rollscan. Update it, or use another.";
});
