"""The calls that we make to one Canvas course, and the fields that we read from its replies."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any, TypeVar

import msgspec
from canvasapi import assignment, course, group, submission
from canvasapi.requester import Requester
from msgspec import Struct

from searchlab.errors import Refused
from searchlab.instructor.canvas.connection import Adapter, split_course_url, trying_to

T = TypeVar("T")
LARGEST_MB = 50  # of one uploaded file


class Enrollment(Struct):
    course_section_id: int


class Student(Struct):
    id: int
    name: str
    login_id: str | None = None
    sis_user_id: str | None = None
    email: str | None = None
    enrollments: list[Enrollment] = []


class Named(Struct):
    """A course, a section, a group or a member of one."""

    id: int
    name: str


class Assignment(Struct):
    id: int
    name: str
    points_possible: float | None = None
    due_at: datetime | None = None
    published: bool = True
    post_manually: bool = False
    group_category_id: int | None = None
    grade_group_students_individually: bool | None = None


class Attachment(Struct):
    id: int
    display_name: str = "unnamed"
    url: str = ""
    size: int | None = None

    @property
    def is_too_large(self) -> bool:
        return (self.size or 0) > LARGEST_MB * 2**20


class Attempt(Struct):
    attempt: int | None = None
    submitted_at: datetime | None = None
    attachments: list[Attachment] = []


class Comment(Struct):
    id: int
    comment: str = ""
    author_id: int | None = None


class Submission(Struct):
    """Canvas has one for each student who was given the assignment, even with no work in it."""

    user_id: int
    cached_due_date: datetime | None = None  # their own
    score: float | None = None
    entered_score: float | None = None  # before Canvas's late policy
    excused: bool | None = None
    late_policy_status: str | None = None
    submission_history: list[Attempt] = []
    submission_comments: list[Comment] = []

    @property
    def uploads(self) -> list[Attempt]:
        """The attempts that have files, oldest first. The history may list one twice."""
        by_number = {one.attempt or 0: one for one in self.submission_history if one.attachments}
        return [by_number[number] for number in sorted(by_number)]


class Canvas:
    def __init__(self, course_url: str) -> None:
        site, self._id = split_course_url(course_url)
        self.url = f"{site}/courses/{self._id}"
        self._requester = Requester(site, access_token="added by the adapter")
        self._session = self._requester._session  # canvasapi has no public way to add an adapter
        for scheme in ("https://", "http://"):
            self._session.mount(scheme, Adapter(site))
        self._course = course.Course(self._requester, {"id": self._id})

    def students(self) -> list[Student]:
        with trying_to(f"list the students of {self.url}"):
            listed = self._course.get_users(
                enrollment_type=["student"],
                enrollment_state=["active", "invited"],
                include=["enrollments", "email"],
            )
            return _all(listed, Student)

    def sections(self) -> dict[int, str]:
        with trying_to("list the sections"):
            return {one.id: one.name for one in _all(self._course.get_sections(), Named)}

    def groups(self, category: int) -> dict[int, str]:
        """The name of each student's group in one group set, by the student's number."""
        with trying_to("list the groups"):
            groups = group.GroupCategory(self._requester, {"id": category}).get_groups()
            return {user.id: one.name for one in groups for user in _all(one.get_users(), Named)}

    def assignments(self) -> list[Assignment]:
        with trying_to(f"list the assignments of {self.url}"):
            return _all(self._course.get_assignments(override_assignment_dates=False), Assignment)

    def submissions(self, of: Assignment) -> dict[int, Submission]:
        """By the student's number."""
        with trying_to(f"list the submissions for {of.name}"):
            listed = self._assignment(of).get_submissions(include=_EVERYTHING)
            return {one.user_id: one for one in _all(listed, Submission)}

    def submission(self, of: Assignment, student: int) -> Submission:
        with trying_to("read this student's submission"):
            found = self._assignment(of).get_submission(student, include=_EVERYTHING)
            return _all([found], Submission)[0]

    def change(self, of: Assignment, student: int, **changes: dict[str, Any]) -> None:
        place = {"course_id": self._id, "assignment_id": of.id, "user_id": student}
        with trying_to("grade this student"):
            submission.Submission(self._requester, place).edit(**changes)

    def download(self, file: Attachment) -> bytes:
        content = bytearray()
        deed = f"download {file.display_name}"
        with trying_to(deed), self._session.get(file.url, stream=True) as reply:
            reply.raise_for_status()
            for piece in reply.iter_content(2**16):
                content += piece
                if len(content) > LARGEST_MB * 2**20:
                    raise Refused(f"Could not {deed}: it is over {LARGEST_MB} MB.")
        if file.size not in (None, len(content)):
            raise Refused(f"Could not {deed}: it is not of the size that Canvas gave.")
        return bytes(content)

    def _assignment(self, of: Assignment) -> Any:
        return assignment.Assignment(self._requester, {"id": of.id, "course_id": self._id})


_EVERYTHING = ["submission_history", "submission_comments"]


def _all(replies: Iterable[Any], kind: type[T]) -> list[T]:
    try:
        return [msgspec.convert(_without_nulls(vars(reply)), kind) for reply in replies]
    except msgspec.ValidationError as error:
        raise Refused(f"Canvas's reply is not as its documentation says: {error}.") from None


def _without_nulls(value: Any) -> Any:
    """Canvas may leave a field out, or give it as null."""
    if isinstance(value, dict):
        return {name: _without_nulls(one) for name, one in value.items() if one is not None}
    return list(map(_without_nulls, value)) if isinstance(value, list) else value
