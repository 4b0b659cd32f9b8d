"""Each student's latest quiz, as the app needs it. `searchlab quiz` can always make it again."""

import msgspec
from msgspec import Struct

from searchlab.files import write_whole
from searchlab.instructor.store.folder import TermFolder, file_name
from searchlab.quiz.sheet import Sheet


class Quiz(Struct, frozen=True):
    student: str
    name: str
    commit: str
    sheet: Sheet


def save_quiz(folder: TermFolder, assignment: str, quiz: Quiz) -> None:
    path = folder.quizzes / assignment / f"{file_name(quiz.student)}.json"
    write_whole(path, msgspec.json.encode(quiz))


def read_quiz(folder: TermFolder, assignment: str, student: str) -> Quiz | None:
    path = folder.quizzes / assignment / f"{file_name(student)}.json"
    try:
        return msgspec.json.decode(path.read_bytes(), type=Quiz)
    except (OSError, msgspec.DecodeError):
        return None


def has_quizzes(folder: TermFolder, assignment: str) -> bool:
    return (folder.quizzes / assignment).is_dir()
