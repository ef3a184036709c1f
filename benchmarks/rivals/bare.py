"""The least that a Streamlit app can be: one slider and one contour."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st

eta = st.select_slider("Step size η", [round(0.3 + 0.05 * index, 2) for index in range(40)])
x = np.linspace(-3, 3, 45)
st.plotly_chart(go.Figure(go.Contour(x=x, y=x, z=x**2 + eta * x[:, None] ** 2), {"title": f"η = {eta}"}), key="contour")
