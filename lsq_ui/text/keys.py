"""The keys, as the page and the manual list them."""

KEYS = {
    "P": "Presenter mode",
    "Page Down, Page Up": "Next and previous step, or stop of a tour",
    "Space": "Play and pause",
    "R": "Reveal the best fit, and in a tour the answer too",
    "T": "Light or dark theme",
    "F, Escape": "Fill the screen with the plot in focus, and come back",
    "Arrow keys": "On a plot: move your line, your point or the start. Shift takes larger steps",
    ", and .": "On a plot: choose the previous or next data point, which the arrows then move",
    "+ and Delete": "On the data, in Guess: add a point, or remove the chosen one",
    "Ctrl+Z": "Undo an edit of the points, or a change that reset earlier work",
    "Tab, then ← and →": "Reach the dotted terms, and read what each means. Escape closes the explanation",
    "?": "Open the manual",
}
