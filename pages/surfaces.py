"""The Surfaces page."""

from playground.ui.pages import surfaces_page

surfaces_page()
