// After a quick exit, Back must show nothing. This is no module, so that it runs before anything is drawn.
{
  const { exit } = document.currentScript.dataset;
  const leaveAgain = () => {
    if (!sessionStorage.left) return;
    document.documentElement.hidden = true;
    location.replace(exit);
  };
  if (performance.getEntriesByType("navigation")[0]?.type === "back_forward") leaveAgain();
  else delete sessionStorage.left;
  addEventListener("pageshow", ({ persisted }) => persisted && leaveAgain());
}
