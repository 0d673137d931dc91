using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Reflection.Metadata;
using System.Reflection.PortableExecutable;

namespace Scenewright.Host
{
    // The Udon compiler checks only the code that behaviours reach. This reads all of the assembly, before any of it runs.
    static class Guard
    {
        // What it uses beyond the allowed types.
        public static SortedSet<string> Refusals(string path, ICollection<string> allowed)
        {
            using var image = new PEReader(File.OpenRead(path));
            var metadata = image.GetMetadataReader();
            var refused = new SortedSet<string>();
            foreach (var type in metadata.TypeReferences.Select(metadata.GetTypeReference))
            {
                var outermost = type;
                while (outermost.ResolutionScope.Kind == HandleKind.TypeReference)
                    outermost = metadata.GetTypeReference((TypeReferenceHandle)outermost.ResolutionScope);
                var scope = metadata.GetAssemblyReference((AssemblyReferenceHandle)outermost.ResolutionScope);
                string name = metadata.GetString(outermost.Namespace) + "." + metadata.GetString(type.Name);
                if (metadata.GetString(scope.Name) != "host" && !name.EndsWith("Attribute") && !allowed.Contains(name))
                    refused.Add(name);
            }
            foreach (var method in metadata.MethodDefinitions.Select(metadata.GetMethodDefinition))
            {
                var parent = metadata.GetTypeDefinition(method.GetDeclaringType()).BaseType;
                bool isOfDelegate = NameOf(metadata, parent) == "MulticastDelegate";
                if (method.RelativeVirtualAddress == 0 && !method.Attributes.HasFlag(MethodAttributes.Abstract) && !isOfDelegate)
                    refused.Add("the extern method " + metadata.GetString(method.Name));
            }
            // `new T()` can make only what the assembly names. The other overloads make anything.
            foreach (var member in metadata.MemberReferences.Select(metadata.GetMemberReference))
            {
                if (member.Parent.Kind == HandleKind.TypeReference
                    && metadata.GetString(metadata.GetTypeReference((TypeReferenceHandle)member.Parent).Name) == "Activator"
                    && !metadata.GetBlobReader(member.Signature).ReadSignatureHeader().IsGeneric)
                    refused.Add("Activator." + metadata.GetString(member.Name));
                // This would call any method by its name.
                if (metadata.GetString(member.Name) == "CreateDelegate")
                    refused.Add("Delegate.CreateDelegate");
            }
            foreach (var field in metadata.FieldDefinitions.Select(metadata.GetFieldDefinition))
            {
                if (field.GetOffset() >= 0)
                    refused.Add("[FieldOffset]");
            }
            return refused;
        }

        static string NameOf(MetadataReader metadata, EntityHandle type) =>
            type.Kind == HandleKind.TypeReference ? metadata.GetString(metadata.GetTypeReference((TypeReferenceHandle)type).Name) : null;
    }
}
