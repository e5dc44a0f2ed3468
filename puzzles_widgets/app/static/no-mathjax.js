// Voila always loads a MathJax. Cards are typeset in the kernel, so this one does nothing.
window.MathJax = { Hub: { Config() {}, Configured() {}, Queue() {}, Register: { StartupHook() {} } } };
