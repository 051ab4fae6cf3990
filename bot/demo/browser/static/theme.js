// The theme follows the system's until the player chooses one, which then applies to every tab.

const toggle = document.getElementById("theme-toggle");
const darkQuery = matchMedia("(prefers-color-scheme: dark)");

function applyTheme() {
  const theme = localStorage.getItem("theme") ?? (darkQuery.matches ? "dark" : "light");
  document.documentElement.style.colorScheme = theme;
  toggle.ariaPressed = theme === "dark";
}

toggle.addEventListener("click", () => {
  localStorage.setItem("theme", toggle.ariaPressed === "true" ? "light" : "dark");
  applyTheme();
});
darkQuery.addEventListener("change", applyTheme);
addEventListener("storage", applyTheme);
applyTheme();
