"""Streamlit apps that do the job in the usual ways, to measure ours against."""
