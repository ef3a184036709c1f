"""The Lessons page."""

from playground.ui.lesson import lessons_page

lessons_page()
