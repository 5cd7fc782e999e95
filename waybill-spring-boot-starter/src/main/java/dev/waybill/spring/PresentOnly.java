package dev.waybill.spring;

import org.springframework.boot.autoconfigure.AutoConfigurationImportFilter;
import org.springframework.boot.autoconfigure.AutoConfigurationMetadata;
import org.springframework.util.ClassUtils;

/** Leaves out those of the starter's listed auto-configurations that are not in this build. */
final class PresentOnly implements AutoConfigurationImportFilter {

    @Override
    public boolean[] match(String[] names, AutoConfigurationMetadata metadata) {
        boolean[] present = new boolean[names.length];
        for (int i = 0; i < names.length; i++) {
            present[i] = names[i] == null
                    || !names[i].startsWith("dev.waybill.spring.")
                    || getClass().getResource("/" + ClassUtils.convertClassNameToResourcePath(names[i]) + ".class")
                            != null;
        }
        return present;
    }
}
