package dev.waybill.testing;

import java.util.List;
import java.util.Random;

/** Seeded ways to spoil a sound text. */
final class Damage {

    /** Long enough for recursion to overflow the stack, and for quadratic work to show. */
    private static final int LONG = 60_000;

    private static final List<String> ODD = List.of(
            "\0",
            "\n",
            "\r\n",
            " ",
            "\u001b",
            "\uFEFF",
            "\uD800",
            "😀",
            "é",
            "İ",
            "٣",
            "%",
            "%zz",
            "%00",
            "\\",
            "\"",
            "{",
            "}",
            "[",
            "]",
            ":",
            "@",
            "/",
            "?",
            "&",
            "=",
            ",",
            ".",
            "*",
            "$",
            "-",
            "-1",
            "0",
            "4294967296",
            "99999999999999999999");

    private final Random random;
    private final List<String> samples;

    Damage(long seed, List<String> samples) {
        this.random = new Random(seed);
        this.samples = samples;
    }

    /** A sample with a few slips in it. */
    String slips() {
        StringBuilder text = new StringBuilder(pick(samples));
        for (int left = random.nextInt(1, 4); left > 0; left--) {
            int from = random.nextInt(text.length() + 1);
            int to = Math.min(text.length(), from + random.nextInt(4));
            switch (random.nextInt(6)) {
                case 0 -> text.setLength(from);
                case 1 -> text.delete(from, to);
                case 2 -> text.replace(from, to, piece(pick(samples)));
                case 3 -> text.replace(from, to, Character.toString(random.nextInt(256)));
                default -> text.replace(from, to, pick(ODD));
            }
        }
        return text.toString();
    }

    /** A sample in which one piece is repeated very often, and which may then break off. */
    String stretched() {
        String sample = pick(samples);
        int from = random.nextInt(sample.length());
        String piece = sample.substring(from, Math.min(sample.length(), from + random.nextInt(1, 9)));
        String rest = random.nextBoolean() ? sample.substring(from) : pick(ODD);
        return sample.substring(0, from) + piece.repeat(LONG / piece.length()) + rest;
    }

    private String piece(String sample) {
        int from = random.nextInt(sample.length());
        return sample.substring(from, Math.min(sample.length(), from + random.nextInt(1, 20)));
    }

    private String pick(List<String> from) {
        return from.get(random.nextInt(from.size()));
    }
}
