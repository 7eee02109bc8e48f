package org.hcasim.hca.family.mlx5.inspect;

import static org.hcasim.hca.family.mlx5.layout.Control.SEGMENT_BYTES;

import java.nio.ByteOrder;
import java.util.List;
import org.hcasim.hca.family.mlx5.layout.DataSegment;
import org.hcasim.hca.family.mlx5.layout.Mlx5Cqe;
import org.hcasim.hca.family.mlx5.layout.Mlx5Doorbell;
import org.hcasim.hca.family.mlx5.layout.Syndrome;
import org.hcasim.hca.inspect.Annotation;
import org.hcasim.hca.inspect.Annotator;
import org.hcasim.hca.inspect.VendorCode;
import org.hcasim.hca.verbs.Status;
import org.jspecify.annotations.Nullable;

/** Annotates mlx5 descriptors, with the layouts that a run uses. */
final class Mlx5Annotator implements Annotator {
  @Override
  public ByteOrder byteOrder() {
    return ByteOrder.BIG_ENDIAN;
  }

  @Override
  public List<String> logWords() {
    return List.of(
        "mlx5", "MLX5", "dump_cqe:", "cqe_dump:", "got completion with error:", "(synd 0x");
  }

  @Override
  public List<Integer> cqeSizes() {
    return List.of(Mlx5Cqe.BYTES, 2 * Mlx5Cqe.BYTES);
  }

  @Override
  public void completion(Annotation cqe) {
    new Mlx5CqeFields(cqe).annotate();
  }

  @Override
  public List<VendorCode> vendorCodes() {
    return VendorCodes.KNOWN;
  }

  @Override
  public @Nullable Status statusOfSyndrome(int syndrome) {
    Syndrome known = Syndrome.withCode(syndrome);
    return known == Syndrome.OTHER ? null : known.status();
  }

  @Override
  public void send(Annotation wqe, Hints hints) {
    new SendFields(wqe).annotate(hints.qpType());
  }

  @Override
  public void receive(Annotation wqe, Hints hints) {
    int at = 0;
    if (hints.shared()) {
      wqe.segment("link");
      wqe.decimal(2, 2, "next slot");
      at = SEGMENT_BYTES;
    } else if (wqe.read(0, 4) == 0 && wqe.read(5, 3) == 0 && wqe.read(8, 8) == 0) {
      wqe.segment("signature");
      wqe.hex(DataSegment.RECEIVE_SIGNATURE, 1, "signature");
      at = SEGMENT_BYTES;
    }
    for (int index = 0; at < wqe.lengthBytes(); at += SEGMENT_BYTES) {
      if (wqe.read(at, Long.BYTES) == DataSegment.TERMINATOR) {
        wqe.segment("terminator");
        wqe.hex(at + DataSegment.KEY, 4, "lkey");
        return;
      }
      SendFields.pointer(wqe, at, "data " + index++);
    }
  }

  @Override
  public void store(Annotation store, int offset) {
    if (offset == Mlx5Doorbell.ARM_CQ) {
      long armWord = store.read(0, 4);
      store.segment("arm CQ");
      store.field(0, 1, "events taken", (armWord >>> 28 & 3) + " modulo 4");
      store.field(
          0,
          1,
          "event for",
          (armWord & Mlx5Doorbell.SOLICITED_ONLY) == 0 ? "any CQE" : "a solicited CQE");
      store.decimal(1, 3, "consumer count");
      store.hex(5, 3, "CQ number");
    } else if (store.lengthBytes() > Long.BYTES) {
      store.note("BlueFlame: a copy of the whole WQE, which saves an idle adapter the fetch.");
    } else {
      store.segment("doorbell");
      SendFields.header(store);
    }
  }
}
