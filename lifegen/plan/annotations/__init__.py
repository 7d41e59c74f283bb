"""Works out in which frames each label and overlay is shown, and how it fades."""
