"""Uses every field of the protocol, so that a test can compare the Python helper with the Go SDK."""

import tutti

print("printed before the handshake")


class Listener:
    def __init__(self, session: tutti.Session) -> None:
        self.session = session

    def hear(self, frame: tutti.Frame, answers: tutti.Answers) -> None:
        for row in frame.rows:
            if row.cells[0] == "refuse":
                raise tutti.Error("not my table")
            line = tutti.Prediction("number", value=row.line / int(row.cells[1]))
            answers.record(tutti.Record(row.cells[0], [line], row.cells[2:]))
        if frame.end and self.session.medium == "midi":
            answers.warn(f"{self.session}")
            answers.add(tutti.Prediction("point", time=frame.time, end=300, x=-1.5, y=0.25))
            answers.summarise(tutti.Prediction("number", abstain="no reason"))
            answers.summarise(
                tutti.Prediction(
                    "class", label="é", display="É", probabilities=[0.25, 0.75], labels=["é", "b"],
                    pitches=[0, 127], frets=[-1, 0, 100], evidence=[("why", -2)], remark="x" * 200,
                )
            )  # fmt: skip


def load(options: dict[str, str]) -> tutti.Model:
    if options["mood"] == "bad":
        raise tutti.Error("not today")
    plane = tutti.Hint("plane", target=[0, 1], option="aim")
    outputs = [
        tutti.Output("number", "Number", "number", min=-1, max=1, unit="m", help="How far."),
        tutti.Output("point", "Point", "point", scope="timeline", hint=plane),
        tutti.Output("name", "Name", "text", hint=tutti.Hint("headline", key="class")),
        tutti.Output("class", "Class", "class", hint=tutti.Hint("fretboard", tuning=[60, 64, 67])),
    ]
    return tutti.Model([tutti.Input("midi", ["notes@1"]), tutti.Input("table")], outputs, Listener, "v7")


options = [tutti.Option("mood", "how", "good", ["good", "bad"]), tutti.Option("aim", "where", changeable=True)]
tutti.serve(tutti.Plugin("fields", "Every field", "1", load, options))
