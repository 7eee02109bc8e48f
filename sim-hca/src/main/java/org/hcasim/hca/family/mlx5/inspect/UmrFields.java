package org.hcasim.hca.family.mlx5.inspect;

import static org.hcasim.hca.family.mlx5.layout.Control.SEGMENT_BYTES;

import org.hcasim.hca.family.mlx5.layout.Bsf;
import org.hcasim.hca.family.mlx5.layout.Control;
import org.hcasim.hca.family.mlx5.layout.DataSegment;
import org.hcasim.hca.family.mlx5.layout.Umr;
import org.hcasim.hca.inspect.Annotation;

/** The fields of a UMR or SET_PSV WQE, after its control segment's flags. */
final class UmrFields {
  private UmrFields() {}

  static void annotate(Annotation wqe, int size) {
    wqe.hex(Control.IMMEDIATE, 4, "key");
    wqe.segment("UMR control");
    long flags =
        wqe.flags(
            Umr.FLAGS,
            1,
            "flags",
            "",
            "",
            "",
            "CHECK_QPN",
            "OFFSET_VALID",
            "FAIL_UNLESS_FREE",
            "FAIL_IF_FREE",
            "INLINE");
    long segments = wqe.decimal(Umr.TRANSLATION_SEGMENTS, 2, "translation DS");
    wqe.decimal(Umr.BSF_SEGMENTS, 2, "BSF DS, or offset");
    long mask = wqe.hex(Umr.MASK, 8, "fields to change");
    if (size < Umr.TRANSLATIONS) {
      wqe.problem("a UMR is at least " + Umr.TRANSLATIONS + " bytes long");
      return;
    }
    wqe.segment("key context");
    boolean frees = (wqe.read(Umr.STATE, 1) & Umr.FREE) != 0;
    wqe.field(Umr.STATE, 1, "state", frees ? "free" : "valid");
    if (!frees) {
      wqe.flags(
          Umr.ACCESS,
          1,
          "access",
          "MTT",
          "KLM",
          "LOCAL_READ",
          "LOCAL_WRITE",
          "REMOTE_READ",
          "REMOTE_WRITE",
          "REMOTE_ATOMIC",
          "UMR");
    }
    if ((mask & Umr.SET_TAG) != 0) {
      wqe.hex(Umr.QPN_AND_TAG, 3, "QPN (0xffffff is any)");
      wqe.hex(Umr.QPN_AND_TAG + 3, 1, "new tag");
    }
    if (frees) {
      wqe.note("This UMR invalidates the key.");
      return;
    }
    // A window's bind does not set the page size, and leaves old bytes in the fields that it skips.
    boolean registers = (mask & Umr.SET_PAGE_SIZE) != 0;
    boolean pages = registers && (wqe.read(Umr.ACCESS, 1) & Umr.MODE_MASK) == Umr.MODE_MTT;
    if (registers) {
      wqe.hex(Umr.DOMAIN, 4, "PD and flags");
    }
    wqe.hex(Umr.START, 8, "start");
    wqe.decimal(Umr.LENGTH, 8, "length");
    if (pages) {
      wqe.decimal(Umr.PAGE_SHIFT, 1, "log2 page size");
    }
    if ((mask & Umr.SET_BSF) != 0) {
      signature(wqe);
    } else if ((flags & Umr.INLINE) != 0) {
      entries(wqe, (int) Math.min(size, Umr.TRANSLATIONS + segments * SEGMENT_BYTES), pages);
    } else if (size > Umr.TRANSLATIONS) {
      SendFields.pointer(wqe, Umr.TRANSLATIONS, "list pointer");
    }
  }

  static void annotatePsv(Annotation wqe) {
    wqe.segment("PSV");
    wqe.decimal(Bsf.PSV_INDEX, 4, "index");
    wqe.hex(Bsf.PSV_GUARD_SEED, 2, "guard seed");
    wqe.hex(Bsf.PSV_APPLICATION_TAG, 2, "application tag");
    wqe.hex(Bsf.PSV_REFERENCE_TAG, 4, "reference tag");
  }

  private static void entries(Annotation wqe, int end, boolean pages) {
    int entryBytes = pages ? Umr.MTT_BYTES : Umr.KLM_BYTES;
    for (int at = Umr.TRANSLATIONS; at < end && wqe.read(at, 8) != 0; at += entryBytes) {
      int index = (at - Umr.TRANSLATIONS) / entryBytes;
      if (pages) {
        wqe.segment("MTT");
        wqe.field(
            at, entryBytes, "page " + index, Annotation.hex(wqe.read(at, 8) & ~Umr.MTT_READ_WRITE));
      } else {
        SendFields.pointer(wqe, at, "KLM " + index);
      }
    }
  }

  private static void signature(Annotation wqe) {
    if (wqe.read(Bsf.REPEAT_OPCODE, 4) == Bsf.REPEATS) {
      wqe.segment("repeat");
      wqe.decimal(Bsf.REPEAT_BYTES, 4, "bytes each time");
      wqe.decimal(Bsf.REPEAT_COUNT, 4, "times");
      wqe.decimal(Bsf.REPEAT_ENTRIES, 2, "entries");
      strided(wqe, Bsf.DATA_ENTRY, "data");
      strided(wqe, Bsf.PROTECTION_ENTRY, "protection");
    } else {
      SendFields.pointer(wqe, Umr.TRANSLATIONS, "KLM 0");
    }
    wqe.segment("BSF");
    boolean sameBlocks =
        (wqe.flags(Bsf.FLAGS, 1, "flags", "", "", "", "", "SAME_BLOCKS") & Bsf.SAME_BLOCKS) != 0;
    wqe.hex(Bsf.CHECK_MASK, 1, "check mask");
    wqe.hex(Bsf.COPY_MASK_OR_WIRE_BLOCK, 1, sameBlocks ? "copy mask" : "wire block selector");
    wqe.hex(Bsf.MEMORY_BLOCK, 1, "memory block selector");
    wqe.decimal(Bsf.DATA_LENGTH, 4, "data length");
    wqe.decimal(Bsf.WIRE_PSV, 4, "wire PSV");
    wqe.decimal(Bsf.MEMORY_PSV, 4, "memory PSV");
    domain(wqe, Bsf.WIRE, "wire domain");
    domain(wqe, Bsf.MEMORY, "memory domain");
  }

  private static void strided(Annotation wqe, int at, String name) {
    wqe.segment(name);
    wqe.decimal(at, 2, "stride");
    wqe.decimal(at + 2, 2, "length");
    wqe.hex(at + DataSegment.KEY, 4, "lkey");
    wqe.hex(at + DataSegment.ADDRESS, 8, "address");
  }

  private static void domain(Annotation wqe, int at, String name) {
    wqe.segment(name);
    boolean protects = wqe.read(at, 2) != 0;
    wqe.field(at, 2, "protection", protects ? "T10-DIF" : "none");
    if (protects) {
      wqe.hex(at + Bsf.APPLICATION_TAG, 2, "application tag");
      wqe.hex(at + Bsf.REFERENCE_TAG, 4, "reference tag");
      wqe.flags(at + Bsf.GUARD_TYPE, 1, "guard", "CRC", "IP_CHECKSUM");
      wqe.flags(
          at + Bsf.TAG_RULES,
          1,
          "tags",
          "APPLICATION_ESCAPE",
          "BOTH_ESCAPE",
          "",
          "",
          "",
          "",
          "INCREMENT");
      wqe.hex(at + Bsf.APPLICATION_TAG_MASK, 2, "application tag mask");
    }
  }
}
