"""What a competition's settings mean: its template, scenarios and timetable, and all of them in words."""
