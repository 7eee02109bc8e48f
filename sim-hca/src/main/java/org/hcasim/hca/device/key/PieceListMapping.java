package org.hcasim.hca.device.key;

import java.util.Arrays;
import java.util.List;

/** A key over byte ranges of other keys. None of them is empty. */
final class PieceListMapping extends PiecewiseMapping {
  private final List<Piece> pieces;
  private final long[] starts;

  PieceListMapping(List<Piece> pieces) {
    this.pieces = pieces;
    this.starts = new long[pieces.size()];
    for (int i = 1; i < starts.length; i++) {
      starts[i] = starts[i - 1] + pieces.get(i - 1).lengthBytes();
    }
  }

  @Override
  Piece locate(long offset) {
    int found = Arrays.binarySearch(starts, offset);
    int index = found >= 0 ? found : -found - 2;
    return pieces.get(index).after(offset - starts[index]);
  }
}
