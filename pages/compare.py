"""The Compare page."""

from playground.ui.pages import compare_page

compare_page()
