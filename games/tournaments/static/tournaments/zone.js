// A new tournament or club is most likely where its organiser is.
const zone = document.querySelector("form[data-new] select[name=time_zone]");
const here = Intl.DateTimeFormat().resolvedOptions().timeZone;
if (zone?.value === "" && [...zone.options].some((option) => option.value === here)) zone.value = here;
