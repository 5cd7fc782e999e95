package dev.waybill.quarkus.deployment;

import dev.waybill.SetupException;
import dev.waybill.TenantContext;
import dev.waybill.Waybill;
import dev.waybill.quarkus.WaybillCustomizer;
import dev.waybill.quarkus.internal.BeanMethod;
import dev.waybill.quarkus.internal.BuildFindings;
import dev.waybill.quarkus.internal.NodeFactory;
import dev.waybill.quarkus.internal.NodeLifecycle;
import dev.waybill.settings.listener.Assembly;
import dev.waybill.spi.Observer;
import dev.waybill.spi.PayloadCodec;
import io.quarkus.arc.deployment.AdditionalBeanBuildItem;
import io.quarkus.arc.deployment.BeanArchiveIndexBuildItem;
import io.quarkus.arc.deployment.BeanDiscoveryFinishedBuildItem;
import io.quarkus.arc.deployment.CustomScopeAnnotationsBuildItem;
import io.quarkus.arc.deployment.SyntheticBeanBuildItem;
import io.quarkus.arc.deployment.UnremovableBeanBuildItem;
import io.quarkus.arc.deployment.ValidationPhaseBuildItem.ValidationErrorBuildItem;
import io.quarkus.arc.processor.BeanInfo;
import io.quarkus.deployment.annotations.BuildProducer;
import io.quarkus.deployment.annotations.BuildStep;
import io.quarkus.deployment.annotations.ExecutionTime;
import io.quarkus.deployment.annotations.Record;
import io.quarkus.deployment.builditem.CombinedIndexBuildItem;
import io.quarkus.deployment.builditem.FeatureBuildItem;
import io.quarkus.deployment.builditem.LaunchModeBuildItem;
import io.quarkus.deployment.metrics.MetricsCapabilityBuildItem;
import io.quarkus.runtime.metrics.MetricsFactory;
import io.quarkus.smallrye.health.deployment.spi.HealthBuildItem;
import jakarta.inject.Singleton;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jboss.jandex.AnnotationInstance;
import org.jboss.jandex.AnnotationTarget;
import org.jboss.jandex.ClassInfo;
import org.jboss.jandex.DotName;
import org.jboss.jandex.IndexView;
import org.jboss.jandex.MethodInfo;

/** Adds the extension's beans to an application, and finds and checks its listener methods. */
public class WaybillProcessor {

    /** The beans that need an optional library are named by text, so that the build does not load them without it. */
    private static final String INTERNAL = NodeLifecycle.class.getPackageName();

    @BuildStep
    FeatureBuildItem feature() {
        return new FeatureBuildItem("waybill");
    }

    @BuildStep
    AdditionalBeanBuildItem beans(Optional<MetricsCapabilityBuildItem> metrics) {
        AdditionalBeanBuildItem.Builder beans =
                AdditionalBeanBuildItem.builder().addBeanClasses(NodeLifecycle.class, NodeFactory.class);
        if (metrics.isPresent() && metrics.get().metricsSupported(MetricsFactory.MICROMETER)) {
            beans.addBeanClass(INTERNAL + ".Meters");
        }
        return beans.build();
    }

    /** Only SmallRye Health reads this. */
    @BuildStep
    HealthBuildItem health() {
        return new HealthBuildItem(INTERNAL + ".WaybillHealthCheck", true);
    }

    /** Nothing injects these, so Quarkus would remove them. */
    @BuildStep
    List<UnremovableBeanBuildItem> beansThatAreLookedUp() {
        return List.of(
                UnremovableBeanBuildItem.beanTypes(
                        WaybillCustomizer.class, PayloadCodec.class, TenantContext.class, Observer.class),
                UnremovableBeanBuildItem.beanTypes(DotName.createSimple("dev.waybill.schema.Keyring")));
    }

    @BuildStep
    @Record(ExecutionTime.STATIC_INIT)
    SyntheticBeanBuildItem listeners(
            BuildFindings.Recording recording,
            BeanArchiveIndexBuildItem archives,
            CombinedIndexBuildItem everything,
            BeanDiscoveryFinishedBuildItem discovered,
            CustomScopeAnnotationsBuildItem scopes,
            LaunchModeBuildItem launch,
            BuildProducer<UnremovableBeanBuildItem> kept,
            BuildProducer<ValidationErrorBuildItem> errors)
            throws ClassNotFoundException {
        IndexView index = archives.getIndex();
        Map<String, Class<?>> listenerBeans = new LinkedHashMap<>();
        for (AnnotationInstance annotation : listenerAnnotations(index)) {
            MethodInfo method = annotation.target().asMethod();
            ClassInfo declaring = method.declaringClass();
            List<BeanInfo> beans = beansOf(declaring, index, discovered.getBeans());
            for (ClassInfo owner : declaring.isAbstract() ? familyOf(declaring, index) : List.of(declaring)) {
                // One that has a scope was left out on purpose, as by @IfBuildProfile.
                if (!owner.isAbstract()
                        && owner.enclosingMethod() == null
                        && !scopes.isScopeDeclaredOn(owner)
                        && beansOf(owner, index, discovered.getBeans()).isEmpty()) {
                    errors.produce(new ValidationErrorBuildItem(new SetupException("The listener method " + owner.name()
                            + "." + method.name() + "() would never be called, because its class is no bean."
                            + " Give the class a scope, such as @ApplicationScoped.")));
                }
            }
            for (BeanInfo bean : beans) {
                String name = bean.getImplClazz().name().toString();
                listenerBeans.put(
                        bean.getIdentifier(),
                        Class.forName(name, false, Thread.currentThread().getContextClassLoader()));
            }
        }
        listenerBeans.forEach((id, type) -> BeanMethod.allOf(id, type).forEach(method -> check(method, errors)));
        kept.produce(new UnremovableBeanBuildItem(bean -> listenerBeans.containsKey(bean.getIdentifier())));
        return SyntheticBeanBuildItem.configure(BuildFindings.class)
                .scope(Singleton.class)
                .runtimeValue(recording.of(listenerBeans, launch.isTest() && isMocked(everything.getIndex())))
                .done();
    }

    /** Sorted, because order decides between overlapping patterns. */
    private static List<AnnotationInstance> listenerAnnotations(IndexView index) {
        return BeanMethod.ANNOTATIONS.stream()
                .flatMap(type -> index.getAnnotations(type).stream())
                .sorted(Comparator.comparing(annotation ->
                        annotation.target().asMethod().declaringClass().name().toString()))
                .toList();
    }

    /** Of this class or one below it, without those that an alternative such as a test's {@code @Mock} replaces. */
    private static List<BeanInfo> beansOf(ClassInfo declaring, IndexView index, Collection<BeanInfo> all) {
        List<DotName> family =
                familyOf(declaring, index).stream().map(ClassInfo::name).toList();
        List<BeanInfo> beans = all.stream()
                .filter(bean -> family.contains(bean.getProviderType().name()))
                .sorted(Comparator.comparing(BeanInfo::getIdentifier))
                .toList();
        return beans.stream()
                .filter(bean -> beans.stream().noneMatch(other -> replaces(other, bean)))
                .toList();
    }

    private static List<ClassInfo> familyOf(ClassInfo type, IndexView index) {
        return Stream.of(
                        List.of(type),
                        index.getAllKnownSubclasses(type.name()),
                        index.getAllKnownSubinterfaces(type.name()),
                        index.getAllKnownImplementations(type.name()))
                .flatMap(Collection::stream)
                .toList();
    }

    private static boolean replaces(BeanInfo other, BeanInfo bean) {
        return rank(other) > rank(bean) && other.getTypes().contains(bean.getProviderType());
    }

    private static long rank(BeanInfo bean) {
        if (bean.isAlternative() && bean.getPriority() != null) {
            return bean.getPriority();
        }
        return bean.isDefaultBean() ? Long.MIN_VALUE : Long.MIN_VALUE + 1;
    }

    private static void check(BeanMethod method, BuildProducer<ValidationErrorBuildItem> errors) {
        try {
            Assembly.check(method);
        } catch (SetupException mistake) {
            errors.produce(new ValidationErrorBuildItem(mistake));
        }
    }

    private static boolean isMocked(IndexView index) {
        return index.getAnnotations("io.quarkus.test.InjectMock").stream()
                .map(AnnotationInstance::target)
                .anyMatch(target -> target.kind() == AnnotationTarget.Kind.FIELD
                        && target.asField().type().name().equals(DotName.createSimple(Waybill.class)));
    }
}
