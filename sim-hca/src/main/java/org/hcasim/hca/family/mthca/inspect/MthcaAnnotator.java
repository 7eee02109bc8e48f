package org.hcasim.hca.family.mthca.inspect;

import java.nio.ByteOrder;
import java.util.List;
import org.hcasim.hca.family.mthca.layout.Generation;
import org.hcasim.hca.family.mthca.layout.MthcaCqe;
import org.hcasim.hca.inspect.Annotation;
import org.hcasim.hca.inspect.Annotator;

/** Names the fields of Tavor's and Arbel's descriptors. */
record MthcaAnnotator(Generation generation) implements Annotator {
  @Override
  public ByteOrder byteOrder() {
    return ByteOrder.BIG_ENDIAN;
  }

  @Override
  public List<String> logWords() {
    return List.of("mthca", "InfiniHost", ", WQE @ ");
  }

  @Override
  public List<Integer> cqeSizes() {
    return List.of(MthcaCqe.BYTES);
  }

  @Override
  public void completion(Annotation cqe) {
    MthcaCqeFields.name(cqe, generation);
  }

  @Override
  public void send(Annotation wqe, Hints hints) {
    new MthcaWqeFields(wqe, generation).nameSend(hints);
  }

  @Override
  public void receive(Annotation wqe, Hints hints) {
    new MthcaWqeFields(wqe, generation).nameReceive();
  }

  @Override
  public void store(Annotation store, int offset) {
    MthcaDoorbellFields.name(store, offset, generation);
  }
}
