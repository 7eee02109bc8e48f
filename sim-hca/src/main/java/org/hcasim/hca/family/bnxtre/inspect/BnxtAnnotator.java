package org.hcasim.hca.family.bnxtre.inspect;

import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import org.hcasim.hca.family.bnxtre.layout.BnxtCqe;
import org.hcasim.hca.inspect.Annotation;
import org.hcasim.hca.inspect.Annotator;
import org.hcasim.hca.inspect.VendorCode;
import org.hcasim.hca.verbs.Status;

/** Names the fields of bnxt_re's WQEs, CQEs and doorbells. */
final class BnxtAnnotator implements Annotator {
  @Override
  public ByteOrder byteOrder() {
    return ByteOrder.LITTLE_ENDIAN;
  }

  @Override
  public List<String> logWords() {
    return List.of("bnxt_re");
  }

  @Override
  public List<Integer> cqeSizes() {
    return List.of(BnxtCqe.BYTES);
  }

  @Override
  public void completion(Annotation cqe) {
    BnxtCqeFields.name(cqe);
  }

  @Override
  public List<VendorCode> vendorCodes() {
    List<VendorCode> codes = new ArrayList<>();
    codes.add(new VendorCode(0, Status.WR_FLUSH_ERR, "marks a flush that the driver made"));
    for (boolean receive : new boolean[] {false, true}) {
      for (int code = 1; BnxtCqe.status(receive, code) != Status.GENERAL_ERR; code++) {
        codes.add(
            new VendorCode(
                code,
                BnxtCqe.status(receive, code),
                "is the adapter's own number for this status"));
      }
    }
    return codes;
  }

  @Override
  public void send(Annotation wqe, Hints hints) {
    BnxtWqeFields.nameSend(wqe, hints);
  }

  @Override
  public void receive(Annotation wqe, Hints hints) {
    BnxtWqeFields.nameReceive(wqe);
  }

  @Override
  public void store(Annotation store, int offset) {
    BnxtDoorbellFields.name(store, offset);
  }
}
