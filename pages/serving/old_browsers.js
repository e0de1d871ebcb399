// Written in ES5, so that a browser of any age gets as far as the notice.
(function () {
  // Streamlit's bundle needs the `v` flag of regular expressions and CSS's :has(), and neither can be shimmed.
  if (!("unicodeSets" in RegExp.prototype && CSS.supports("selector(:has(a))"))) {
    document.write(
      '<body style="margin: 2em auto; padding: 0 1em; max-width: 36em; font: 18px/1.6 sans-serif">' +
        '<p lang="en">This browser is too old for Policy Gradient Lab. Open this link in an up-to-date Chrome, ' +
        "Edge or Firefox; on an iPhone or iPad, update to iOS 17 or later.</p>" +
        '<p lang="zh">这个浏览器版本太旧，打不开策略梯度实验室。请用新版 Chrome、Edge 或 Firefox 打开此链接；' +
        "iPhone 或 iPad 请升级到 iOS 17 或更高版本。</p>" +
        // The rest of the page becomes hidden text, so the bundle never runs.
        '<plaintext style="display: none">'
    );
    return;
  }

  // Missing below Chromium 122 and iOS 18.4. The bundle guards or shims every other new feature that it uses here.
  var iterators = Object.getPrototypeOf(Object.getPrototypeOf([].keys()));
  if (!iterators.toArray) {
    Object.defineProperty(iterators, "toArray", {
      configurable: true,
      writable: true,
      value: function () {
        return Array.from(this);
      }
    });
  }
})();
