package org.hcasim.hca.family.bnxtre.inspect;

import java.nio.ByteOrder;
import java.util.List;
import org.hcasim.hca.family.bnxtre.layout.Cqe;
import org.hcasim.hca.inspect.Annotation;
import org.hcasim.hca.inspect.Annotator;

/** Names the fields of bnxt_re's WQEs, CQEs and doorbells. */
final class BnxtAnnotator implements Annotator {
  @Override
  public ByteOrder byteOrder() {
    return ByteOrder.LITTLE_ENDIAN;
  }

  @Override
  public List<Integer> cqeSizes() {
    return List.of(Cqe.BYTES);
  }

  @Override
  public void completion(Annotation cqe) {
    CqeFields.name(cqe);
  }

  @Override
  public void send(Annotation wqe, Hints hints) {
    WqeFields.nameSend(wqe, hints);
  }

  @Override
  public void receive(Annotation wqe, Hints hints) {
    WqeFields.nameReceive(wqe);
  }

  @Override
  public void store(Annotation store, int offset) {
    DoorbellFields.name(store, offset);
  }
}
