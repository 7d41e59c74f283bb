"""Works out in which frames each label, title and caption is shown, and how it fades."""
