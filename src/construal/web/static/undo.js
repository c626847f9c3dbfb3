// The undo and redo stacks of one view.

const MAX_SNAPSHOT_COUNT = 200;

export class UndoHistory {
  #snapshots = [];
  #index = -1;
  #lastMergeKey;

  // Consecutive changes with the same mergeKey, such as the keystrokes in one cell, are one undo step.
  record(viewState, mergeKey) {
    const snapshot = JSON.stringify(viewState);
    if (snapshot === this.#snapshots[this.#index]) return;
    const merges = mergeKey !== undefined && mergeKey === this.#lastMergeKey;
    this.#snapshots = [...this.#snapshots.slice(0, this.#index + (merges ? 0 : 1)), snapshot].slice(-MAX_SNAPSHOT_COUNT);
    this.#index = this.#snapshots.length - 1;
    this.#lastMergeKey = mergeKey;
  }

  endStep() {
    this.#lastMergeKey = undefined;
  }

  // An offset of -1 is undo, and 1 is redo.
  canMove(offset) {
    return this.#snapshots[this.#index + offset] !== undefined;
  }

  move(offset) {
    this.#index += offset;
    this.endStep();
    return JSON.parse(this.#snapshots[this.#index]);
  }
}
