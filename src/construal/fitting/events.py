"""Identifying the rows that are not trials, such as instructions and fixation screens in an event log."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np

from construal.arrays import Booleans, Indices
from construal.exports import is_jspsych
from construal.fitting.trials import combinations
from construal.records import Records, finder, is_missing

_RESPONSE_COLUMNS = "response", "responses", "button_pressed", "key_press", "Answer", "Value"
_PCIBEX_EVENT_COLUMNS = "PennElementType", "PennElementName"


def find_trial_rows(table: Records, columns: Collection[str], labels: Sequence[Any]) -> Booleans:
    """Mark the rows that are trials, including trials with a missing cell.

    Args:
        table: All of the rows.
        columns: The columns that hold a trial's role, variables, count or rating.
        labels: The model's labels, which are not missing values even if they look like them.
    """
    find_label = finder(labels)
    is_present, has_label = {}, np.zeros(len(table), bool)
    for column in map(table.column, columns):
        is_label = np.array([find_label(value) is not None for value in column.values])
        is_present[column.name] = (is_label | ~np.array(list(map(is_missing, column.values))))[column.codes]
        has_label |= is_label[column.codes]
    # With one column, a non-trial row cannot be distinguished from a missing response.
    is_trial = _reduce_any(is_present, len(table)) | (len(is_present) < 2)
    if (event_types := get_event_types(table)) is not None:
        responses = {name: is_present[name] for name in is_present if name.split(".")[0] in _RESPONSE_COLUMNS}
        stimuli = {name: flags for name, flags in is_present.items() if name not in responses}
        if responses and stimuli:
            has_response = _reduce_any(responses, len(table))
            # A fixation cross has a stimulus, but neither a label nor a response.
            is_trial = _reduce_any(stimuli, len(table)) & (has_label | has_response | (not labels))
            is_complete = is_trial & has_response
        else:
            is_complete = np.sum([*is_present.values()], axis=0) >= min(2, len(is_present))
        if "PennElementType" in table.names and "Value" in responses:
            is_complete &= _find_pcibex_responses(table, labels)
        if is_complete.any():
            is_trial &= np.isin(event_types, event_types[is_complete])
    # With no trial at all, the columns are probably wrong, and reading them reports the cause.
    return is_trial if is_trial.any() else ~is_trial


def _reduce_any(masks: Mapping[str, Booleans], row_count: int) -> Booleans:
    return np.asarray(np.any([np.zeros(row_count, bool), *masks.values()], axis=0))


def get_event_types(table: Records) -> Indices | None:
    """A code for each row's plugin, controller or element, or None if the table is not an event log."""
    if is_jspsych(table.names):
        names = ["trial_type"]
    else:
        names = [name for name in ("Controller name", *_PCIBEX_EVENT_COLUMNS) if name in table.names]
    return combinations([table.column(name).codes for name in names], len(table))[0] if names else None


def _find_pcibex_responses(table: Records, labels: Sequence[Any]) -> Booleans:
    """PCIbex logs every event in "Value", so a response is a label or, failing any, a number."""
    column, find_label = table.column("Value"), finder(labels)
    is_response = np.array([find_label(value) is not None for value in column.values])
    if not is_response.any():
        is_response = ~np.isnan(table.parsed("Value").numbers)
    return np.asarray(is_response[column.codes])
