/** Puts a fragment in the address, or takes it away once the page says something else. */
export function showFragment(fragment = "") {
  if (fragment || location.hash)
    history.replaceState(null, "", location.href.split("#")[0] + (fragment && `#${fragment}`));
}
